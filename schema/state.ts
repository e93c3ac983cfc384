// What `src/decide` and `src/store` pass between them.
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

export interface Address {
  key: string;
  tenant: string;
  name: string;
}

/** A session as far as it is in memory: what is live, plus what the calls in hand asked for. */
export interface State {
  session: SessionRecord;
  records: RecordMaps;
  /** What has been looked up, found or not, on top of what is live. */
  asked?: Lookups;
}

/** A round's rows: those that name it, and those in this range that name none. */
export interface Span {
  round: string;
  afterSeq: number;
  untilSeq: number;
}

/** A question about records that are not live. */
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
      rounds?: Span[];
    }
  | { kind: "parts"; firstSeq: number; count: number }
  | { kind: "withheld-on"; id: string; entry: number }
  | { kind: "completion"; entry: number }
  | { kind: "abandoned"; announceId: string }
  | { kind: "deadlines"; limit: number }
  | ({ kind: "due"; limit: number } & Poll);

/** What an outbox call takes to be due. */
export interface Poll {
  now: number;
  /** What was last offered at or before this time is offered again. */
  before: number;
  /** So is what a call with this id was offered, since its answer may have been lost. */
  poll?: string;
}

/** What a decision looked for and did not find in memory. */
export interface Lookups {
  /** Taken to be absent, as a new id nearly always is. The commit checks that they are. */
  assumed: IdSets;
  /** Known to exist. Like `searches`, they must be read before the decision can stand. */
  needed: IdSets;
  searches: Map<string, Search>;
}

export interface Changes {
  session: SessionRecord;
  records: RecordMaps;
  /** Every record that the session had is deleted. */
  erase: boolean;
}
