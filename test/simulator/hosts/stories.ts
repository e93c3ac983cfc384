// Every story that a seed may pick, by its name.
import type { Agent } from "./agent.ts";
import * as delivery from "./delivery.ts";
import * as inbound from "./inbound.ts";
import * as replies from "./replies.ts";
import * as results from "./results.ts";
import * as runs from "./runs.ts";

export const stories = {
  ...replies,
  ...inbound,
  ...delivery,
  ...results,
  ...runs,
} satisfies Record<string, (agent: Agent) => Promise<void>>;

export type StoryName = keyof typeof stories;

/** The stories with the most ways to go are picked more often. */
export const usualMix: StoryName[] = [
  ...(Object.keys(stories).sort() as StoryName[]),
  "answersAndRepeats",
  "isRedelivered",
  "hasATwin",
  "delegates",
  "racesItsChild",
  "fansOut",
  "fansOut",
  "fansOut",
];
