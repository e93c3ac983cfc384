// What `src/decide` and `src/store` pass between them.
import type { Question } from "./judge.ts";
import type { Route } from "./message.ts";
import type { sessions, TableName, tables } from "./tables/index.ts";

export type Records = {
  [T in TableName]: Omit<(typeof tables)[T]["$inferSelect"], "sessionKey" | "tenant">;
};
export type SessionRecord = typeof sessions.$inferSelect;
export type Round = Records["rounds"];
export type MessageRecord = Records["messages"];
export type WithheldRecord = Records["withheld"];
export type Run = Records["runs"];
export type Completion = Records["completions"];

/** Records by table and id. A table with none may be left out. */
export type RecordMaps = { [T in TableName]?: Map<string, Records[T]> };
export type IdSets = { [T in TableName]?: Set<string> };

export interface SessionAddress {
  key: string;
  tenant: string;
  name: string;
}

/** A session as far as it is in memory: what is live, plus what the calls in hand asked for. */
export interface SessionState {
  session: SessionRecord;
  records: RecordMaps;
  /** What has been looked up, found or not, on top of what is live. */
  asked?: Lookups;
}

/**
 * Identifies a round's rows: those that name the round, and those in this range of `seq` that name
 * no round.
 */
export interface RoundSpan {
  round: string;
  afterSeq: number;
  untilSeq: number;
}

/** A query for records that may not be in memory. `src/store/searches.ts` runs it. */
export type Search =
  | {
      kind: "replies";
      /** Absent for replies to any user. */
      to?: Route;
      anyThread: boolean;
      states: readonly MessageRecord["state"][];
      afterSeq: number;
      untilSeq: number;
      sentFrom?: number;
      rounds?: RoundSpan[];
    }
  | { kind: "parts"; firstSeq: number; count: number }
  | { kind: "line"; to: Route; afterSeq: number; limit: number }
  | { kind: "unfinished-runs"; limit: number }
  | { kind: "withheld-on"; id: string; entry: number }
  | { kind: "completion"; entry: number }
  | { kind: "abandoned"; announceId: string }
  | { kind: "deadlines"; limit: number }
  | ({ kind: "due"; limit: number } & Poll);

/** The times by which an outbox call decides what is due. */
export interface Poll {
  now: number;
  /** What was last offered at or before this time is offered again. */
  before: number;
  /**
   * The call's `poll` id. Whatever an earlier call with this id was offered is offered again, since
   * that call's answer may have been lost.
   */
  poll?: string;
}

/** What a decision looked for and did not find in memory. */
export interface Lookups {
  /**
   * Ids that the decision assumed to be unused, as a new id nearly always is. The commit fails if
   * one of them exists.
   */
  assumed: IdSets;
  /**
   * Ids that are expected to exist. They and `searches` must be read, and the call decided again.
   */
  needed: IdSets;
  searches: Map<string, Search>;
  /** What the rules would ask a model, by its JSON. The call is decided again with the verdicts. */
  questions: Map<string, Question>;
}

export interface Changes {
  session: SessionRecord;
  records: RecordMaps;
  /** If true, the commit deletes every record that the session had. */
  erase: boolean;
}
