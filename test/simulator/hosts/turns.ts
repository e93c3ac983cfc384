// One turn of the model, from `round-start` to its last delivery, through any number of kills.
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import type { PolicyChoices } from "../../../schema/policy.ts";
import { excuse, type Fact } from "../oracle/facts.ts";
import { type Agent, chats } from "./agent.ts";
import { takeUp } from "./announces.ts";
import type { Life } from "./host.ts";
import { Round } from "./round.ts";
import { askAndSend, deliver } from "./sends.ts";

export const LONGEST_LEASE = 30;
export const NOTE = "I have sent the answer to the user.";

/** What the model does. Run again, it does the same. */
export interface Script {
  origin?: Route;
  inbound?: string;
  announces?: string[];
  /** Its tool calls. */
  act?: (round: Round) => Promise<unknown>;
  text: string;
  /** What it says when it is nudged. */
  nudged?: string;
  policy?: PolicyChoices;
  neverStarts?: boolean;
  leaseSeconds?: number;
  /** Runs as each of its rounds is made, before any call. */
  onRound?: (round: Round) => void;
}

export interface Played {
  ending: Answer<"end-of-turn">;
  /** It ran in one round, which surely held the lock throughout. */
  wasUndisturbed: boolean;
}

/** A turn that answers a user's new message, in one of the chats. */
export function asked(agent: Agent): Required<Pick<Script, "origin" | "inbound">> {
  const origin = agent.someChat();
  return { origin, inbound: agent.newInbound(origin) };
}

/** Plays a turn to its end. `facts` are what it says, where a re-run could say them again. */
export async function play(agent: Agent, script: Script, facts: Fact[] = []): Promise<Played> {
  const { host, world } = agent;
  // Advice leaves no row behind, so a host that sends by itself must keep its last call on disk.
  const keepsEnding =
    host.policy.sender === "host" || script.neverStarts || world.random.chance(0.3);
  const rounds: Round[] = [];
  const played = await host.durably(async (life) => {
    const last = rounds.at(-1);
    if (keepsEnding && last?.ending) return end(agent, life, last, script);
    const round = new Round(agent, life);
    if (last) noteRerun(agent, round, rounds, facts);
    rounds.push(round);
    return playRound(agent, round, script, last !== undefined);
  });
  return { ...played, wasUndisturbed: played.wasUndisturbed && rounds.length === 1 };
}

/** Where the rules let a re-run repeat what its dead round said. */
function noteRerun(
  { host, world, session }: Agent,
  rerun: Round,
  dead: Round[],
  facts: Fact[],
): void {
  world.count("path", "turn is run again");
  const isStillSpeaking = host.unsettledCalls.some(
    ({ place, hook, input }) =>
      place.session === session &&
      hook !== "round-start" &&
      dead.some((round) => "round" in input && round.id === input.round),
  );
  if (isStillSpeaking)
    excuse(facts, "a call from before a crash arrived after the re-run had started", rerun.id);
  if (host.policy.evidence === "delivered")
    excuse(facts, "a pending row was no evidence", rerun.id);
}

export async function playRound(
  agent: Agent,
  round: Round,
  script: Script,
  isRerun = false,
): Promise<Played> {
  const { session, host, world } = agent;
  script.onRound?.(round);
  if (script.neverStarts) round.unreported = { origin: script.origin, inbound: script.inbound };
  const isAnswered = !script.neverStarts && (await start(agent, round, script, isRerun));
  if (isAnswered) world.count("path", "re-run finds its inbound answered");
  else await script.act?.(round);
  await round.life.pause(10, world.strikes("model outlasts its lease", agent.place) ? 12_000 : 600);
  round.ending = {
    session,
    round: round.id,
    attempt: 1,
    text: isAnswered ? "" : script.text,
    ...round.unreported,
    destinations: chats,
    sent: round.sent,
    policy: { ...host.policy, ...script.policy },
  };
  return end(agent, round.life, round, script);
}

/** Takes the lock, and says whether the inbound message is already answered. */
export async function start(
  agent: Agent,
  round: Round,
  script: Script,
  isRerun = false,
): Promise<boolean> {
  const { session, host, lock, world } = agent;
  const { origin, inbound, announces } = script;
  const terms = {
    leaseSeconds: script.leaseSeconds ?? world.random.pick([2, 8, LONGEST_LEASE, LONGEST_LEASE]),
    waitSeconds: world.random.pick([0, 3, 25, 25]),
    takeover: world.random.chance(isRerun ? 0.6 : 0.05),
  };
  const input = { session, round: round.id, origin, inbound, announces, ...terms };
  round.claim = lock.ask(round.id, terms.leaseSeconds, terms.takeover);
  const { alreadyAnswered, inboundState } = await round.life.call("round-start", input);
  lock.granted(round.claim);
  world.count("path", `inbound is ${inboundState}`);
  return host.readsInboundState ? inboundState === "handled" : alreadyAnswered;
}

async function end(agent: Agent, life: Life, round: Round, script: Script): Promise<Played> {
  const { claim, ending: first } = round;
  if (!first) throw new Error("The round has no ending yet.");
  if (claim) claim.isEnding = true;
  let wasUndisturbed = false;
  const attempt = async (input: Input<"end-of-turn">): Promise<Answer<"end-of-turn">> => {
    const answer = await life.call("end-of-turn", input);
    wasUndisturbed = claim !== undefined && agent.lock.isUnbroken(claim);
    takeUp(agent, answer.announces);
    for (const [index, one] of answer.deliveries.entries()) {
      if ("id" in one) await deliver(agent, life, one);
      else {
        const id = `${round.id}.${input.attempt}.${index}`;
        await askAndSend(agent, life, { id, to: one.to, text: one.text, round: round.id });
      }
    }
    return answer;
  };
  let ending = await attempt(first);
  if (ending.action === "nudge") {
    await life.pause(10, 600);
    ending = await attempt({ ...first, attempt: 2, sent: [], text: script.nudged ?? "NO_REPLY" });
  }
  return { ending, wasUndisturbed };
}
