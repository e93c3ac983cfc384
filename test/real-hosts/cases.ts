import { RECAP, REPORT } from "../hosts/recap.ts";
import type { Host, Mode, Outcome } from "./host.ts";

export const ANSWER = "The nightly backup finished at 02:14 and copied 1,284 files with no errors.";
export const ACKNOWLEDGEMENT = "On it.";

/** What the three children of a fan-out find. The first is ANSWER, so that its copies are counted. */
export const PARTS = [
  ANSWER,
  "The staging deploy of build 5531 passed all 212 checks.",
  "The certificate of the shop expires on 9 March, in 41 days.",
];
export const COMBINED = PARTS.join(" ");

export interface Case {
  id: string;
  title: string;
  /** How many copies of ANSWER the user must get. Where `without` is absent, one or more. */
  copies: { without?: number; with: number };
  /** How many messages the user must get in all, where the case fixes that. */
  messages?: { without: number; with: number };
  /** A text that must arrive once, before the answer. */
  first?: string;
  /** All that the user must get with replyonce. */
  received?: string[];
  /** All that they must get in observe mode, where the plugin's mere presence changes that. */
  observed?: string[];
  modelCallsSaved?: number;
  stopsService?: true;
}

export const cases: Case[] = [
  {
    id: "told",
    title: "The parent tells the result, then the child completes",
    copies: { without: 2, with: 1 },
    modelCallsSaved: 1,
  },
  { id: "untold", title: "The parent does not tell it", copies: { without: 1, with: 1 } },
  { id: "sent-twice", title: "The same tool send twice in a turn", copies: { with: 1 } },
  {
    id: "acknowledged",
    title: '"On it", then the answer',
    copies: { without: 1, with: 1 },
    first: ACKNOWLEDGEMENT,
  },
  {
    id: "recap",
    title: "A tool send, then a recap of it",
    copies: { without: 0, with: 0 },
    received: [REPORT],
    // OpenClaw drops every closing text after a send, but not once a plugin has a sending hook.
    observed: [REPORT, RECAP],
  },
  {
    id: "later-work",
    title: "A tool send, more work, then the same closing text",
    copies: { without: 0, with: 0 },
    received: [REPORT, RECAP],
    observed: [REPORT, RECAP],
  },
  {
    id: "same-answer",
    title: "Two turns that rightly get the same answer",
    copies: { without: 2, with: 2 },
  },
  {
    id: "service-stopped",
    title: "The service is stopped in mid-turn",
    copies: { with: 1 },
    stopsService: true,
  },
];

/** Every host plays it, and adds what it does there without replyonce. */
export const fanOut: Case = {
  id: "fan-out",
  title: "Three children at once, and a parent that waits for the last",
  copies: { with: 1 },
  received: [ACKNOWLEDGEMENT, COMBINED],
};

/** In the order of play: the case that leaves the service stopped comes last. */
export function casesFor(host: Host, mode: Mode): Case[] {
  const all = [...cases, ...(host.ownCases ?? [])];
  const last = mode === "with" ? all.filter((testCase) => testCase.stopsService) : [];
  return [...all.filter((testCase) => !testCase.stopsService), ...last];
}

export function copiesIn({ received }: Outcome): number {
  return received.filter((text) => text.includes(ANSWER)).length;
}

/** Every way in which an outcome falls short. `baseline` is the same case without replyonce. */
export function missesOf(testCase: Case, mode: Mode, outcome: Outcome, baseline?: Outcome) {
  const misses: string[] = [];
  const expect = (what: string, actual: unknown, expected: unknown) => {
    const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
    if (got !== wanted) misses.push(`${what}: expected ${wanted}, got ${got}`);
  };

  const column = mode === "with" ? "with" : "without";
  const copies = testCase.copies[column];
  if (copies === undefined) expect("the answer arrived", copiesIn(outcome) > 0, true);
  else expect("copies of the answer", copiesIn(outcome), copies);
  if (testCase.messages) expect("messages", outcome.received.length, testCase.messages[column]);
  if (testCase.first) expect("messages", outcome.received, [testCase.first, ANSWER]);
  if (testCase.received && mode === "with") expect("messages", outcome.received, testCase.received);
  const { observed = baseline?.received } = testCase;
  if (observed && mode === "observe") expect("messages", outcome.received, observed);
  if (!baseline || mode === "without") return misses;

  const saved = mode === "with" ? (testCase.modelCallsSaved ?? 0) : 0;
  expect("model calls", outcome.modelCalls, baseline.modelCalls - saved);
  return misses;
}
