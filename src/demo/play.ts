import type { Client } from "../client/index.ts";
import { playMishaps } from "./mishaps.ts";
import { naiveHost } from "./naive-host.ts";
import { replyonceHost } from "./replyonce-host.ts";
import { type Scene, scenes } from "./scenes.ts";

export interface SceneOutcome {
  /** The messages that reached the user. */
  received: string[];
  /** How many of them hold the answer. */
  answers: number;
}

export interface Played {
  scenes: { title: string; question: string; naive: SceneOutcome; replyonce: SceneOutcome }[];
  sessions: string[];
}

const origin = { channelType: "telegram", platformId: "7001" };

function outcomeOf({ answer }: Scene, received: string[]): SceneOutcome {
  return { received, answers: received.filter((text) => text.includes(answer)).length };
}

/**
 * Plays each scene on both hosts. The sessions get new names each time, so that no call is a replay
 * of an earlier demo.
 */
export async function playDemo(client: Client): Promise<Played> {
  const prefix = `demo-${crypto.randomUUID().slice(0, 6)}`;
  const played: Played["scenes"] = [];
  const sessions = new Set<string>();
  for (const scene of scenes) {
    const session = `${prefix}/${scene.session}`;
    const host = replyonceHost(client, { session, origin });
    sessions.add(session);
    played.push({
      title: scene.title,
      question: scene.question,
      naive: outcomeOf(scene, await naiveHost(scene.model)),
      replyonce: outcomeOf(scene, await host(scene.model)),
    });
  }
  const mishaps = `${prefix}/ops`;
  await playMishaps(client, mishaps);
  return { scenes: played, sessions: [...sessions, mishaps] };
}
