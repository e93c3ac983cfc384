// What the oracle knows of one thing that a user is to be told.
import type { Route, Withheld } from "../../../schema/message.ts";
import type { Place } from "../world/world.ts";

/** Why the rules allow a fact to arrive once more than it is owed. docs/guarantees.md lists these. */
export type Excuse =
  | "a send failed or is unknown"
  | "another part of its reply failed"
  | "a pending row was no evidence"
  | "the racing parent lost the lock"
  | "a call from before a crash arrived after the re-run had started"
  | "a re-run streamed by edits, and not by drafts"
  | "a twin ended before the host reported its own send"
  | "a fallback gave the findings whole"
  | "rounds for two announces of it overlapped"
  | "a failure was announced in two rounds"
  | "a combined answer repeated a member";

export interface Fact {
  marker: string;
  /** One sentence that holds the marker, and shares no word of substance with any other. */
  text: string;
  place: Required<Place>;
  /** Where it is owed, once for each time. A fact that is owed nowhere is hidden. */
  owedAt: Route[];
  /** A cancel or a retry waives a fact where it races with it, and forbids it where it came first. */
  duty: "owed" | "waived" | "forbidden";
  received: { id: string; to: Route }[];
  /** The id of the user's message that it answers. */
  inbound?: string;
  /** The run that it is the result of. */
  run?: string;
  /** The agent does not say it again after a failed send: the service must bring it back, or list it. */
  isLeftToService?: boolean;
  /** The other facts of a reply that goes out in parts. */
  otherParts: Fact[];
  /** Each event allows one extra copy. The key names the event, so that it counts once. */
  excuses: Map<string, Excuse>;
  /** The reasons for which it may end as withheld. */
  mayBeWithheld: Withheld["reason"][];
  /** The rows that the service has been told did not arrive. */
  failures: string[];
  /** Those of them that a later redelivery had the chance to make good, and which excuse no loss. */
  outdatedFailures: string[];
}

export function excuse(facts: Fact[], reason: Excuse, event: string): void {
  for (const fact of facts) fact.excuses.set(`${reason}: ${event}`, reason);
}

export function excuseBadSend(facts: Fact[], id: string): void {
  excuse(facts, "a send failed or is unknown", id);
  const others = facts.flatMap((fact) => fact.otherParts).filter((one) => !facts.includes(one));
  excuse(others, "another part of its reply failed", id);
}

/** Makes these facts the parts of one reply, and returns its text. */
export function inParagraphs(facts: Fact[]): string {
  for (const fact of facts) fact.otherParts = facts.filter((other) => other !== fact);
  return facts.map((fact) => fact.text).join("\n\n");
}
