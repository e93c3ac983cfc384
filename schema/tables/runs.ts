import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { completionStates, statuses, type Verdict } from "../announce.ts";
import type { Route } from "../message.ts";
import type { Policy } from "../policy.ts";
import {
  attentionAt,
  dismissal,
  emptyList,
  entered,
  flag,
  flagOff,
  json,
  keyed,
  prose,
} from "./columns.ts";

/** What decides where a run's result goes, and how it is announced. */
export interface RunDescription {
  origin: Route | null;
  announceType: string;
  expectsCompletionMessage: boolean;
  requesterIsSubagent: boolean;
  finalAnswerWillBeFromParent: boolean;
  label: string | null;
  task: string | null;
}

/** A moment in a session: its last `seq` then, and the time. */
export interface Moment {
  seq: number;
  at: number;
}

/** The latest completion that a run's host reported, and when that came. */
export interface LatestCompletion extends Moment {
  id: string;
  /**
   * True if an earlier announce of the run was still unsettled when this completion came. A round
   * that lists the run may then have been started for that earlier announce.
   */
  overtakes?: boolean;
}

/**
 * The policy fields that are stored with a completion, since it may be judged long after its call.
 */
export type CompletionPolicy = Pick<Policy, "matcher" | "evidence" | "silentTokens">;

export const runs = sqliteTable(
  "runs",
  {
    ...entered(),
    /** The fingerprint of its `spawn` call. Null if its completion came first. */
    fingerprint: text(),
    snapshotSeq: integer().notNull(),
    origin: json<Route>(),
    announceType: text().notNull(),
    expectsCompletionMessage: flag(),
    requesterIsSubagent: flag(),
    finalAnswerWillBeFromParent: flag(),
    completed: flag(),
    /** The `endedAt` of its latest completion. */
    endedAt: integer(),
    /** Its completions that a round has yet to handle, with the bytes of their findings. */
    unsettled: json<{ id: string; length: number }[]>().notNull(),
    label: prose(),
    task: prose(),
    /** The round that was open when it was spawned. */
    round: text(),
    /** The latest round that was started for its result. */
    lastRound: text(),
    group: text(),
    /** Orders a group's members: the `entry` of this run, or of the first run that it retries. */
    place: integer().notNull().default(0),
    /** The id of the latest group announce that included this run. */
    groupAnnounceId: text(),
    parent: text(),
    children: emptyList<string>(),
    replaces: text(),
    replacedBy: text(),
    /** Its deadline, or the end of its lease if that is sooner. Null once it is no longer awaited. */
    deadlineAt: integer(),
    /** Null for a run with no lease. `limit` is its deadline, past which no renewal reaches. */
    lease: json<{ limit: number | null }>(),
    cancelled: flagOff(),
    /** It was cancelled only because it seemed to have died, so a result of it is still wanted. */
    vanished: flagOff(),
    /** When its model last stopped, for a host whose completions carry no time. */
    stoppedAt: integer(),
    latest: json<LatestCompletion>(),
    /** The `entry` of its latest `ok` completion. */
    lastSuccess: integer(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("runs_by_entry").on(t.sessionKey, t.entry),
    index("runs_unfinished").on(t.sessionKey).where(sql`completed = 0`),
    index("runs_by_deadline").on(t.sessionKey, t.deadlineAt).where(sql`deadline_at is not null`),
  ],
);

/** What other calls said of a run that has no record: none yet, or none since an erase. */
export const expectedRuns = sqliteTable(
  "expected_runs",
  {
    ...keyed(),
    cancelled: flag(),
    children: json<string[]>().notNull(),
    /** For a run that was erased before it had reported: the fingerprint of its `spawn`. */
    erasedSpawn: text(),
  },
  (t) => [primaryKey({ columns: [t.sessionKey, t.id] })],
);

/** The runs of one group and origin. */
export const groups = sqliteTable(
  "groups",
  { ...keyed(), unfinished: json<string[]>().notNull() },
  (t) => [primaryKey({ columns: [t.sessionKey, t.id] })],
);

/** One announce of several results, by its id. Its prompt is made afresh from those still owed. */
export const groupAnnounces = sqliteTable(
  "group_announces",
  { ...keyed(), members: json<{ run: string; completion: string }[]>().notNull() },
  (t) => [primaryKey({ columns: [t.sessionKey, t.id] })],
);

export const completions = sqliteTable(
  "completions",
  {
    ...entered(),
    tenant: text().notNull(),
    run: text().notNull(),
    completion: text(),
    fingerprint: text().notNull(),
    status: text({ enum: statuses }).notNull(),
    endedAt: integer(),
    policy: json<CompletionPolicy>().notNull(),
    state: text({ enum: completionStates }).notNull(),
    announceId: text().notNull(),
    /** The open round that this completion is held for, if any. */
    heldBy: text(),
    offers: integer().notNull(),
    /** When it was last handed to a host. */
    offeredAt: integer().notNull(),
    /** The rows on whose evidence it was skipped or settled. */
    restsOn: json<string[]>().notNull(),
    /**
     * The run's description as this call gave it, if no `spawn` described the run. It is kept for
     * each completion, because a later one may name another chat.
     */
    description: json<RunDescription>(),
    verdict: json<Verdict>().notNull(),
    findings: prose().notNull(),
    /** The size of its findings. */
    bytes: integer().notNull().default(0),
    /** For a resumed run: when its previous completion came. Only later replies can tell this one. */
    previous: json<Moment>(),
    /** The service made it, because the run's deadline had passed or its lease had lapsed. */
    isOverdue: flagOff(),
    /** The deadline that was missed. The run forgets it once it is no longer awaited. */
    deadlineAt: integer(),
    /**
     * The run ended while its children were still running, so these findings may be only a note
     * that it is waiting. A later completion may bring the real result.
     */
    isPause: flagOff(),
    /** The id of its run's group record. */
    groupId: text(),
    /** True if its `announceId` is that of a group's announce, which covers other results too. */
    sharesAnnounce: flagOff(),
    /** When a host was first given a prompt for it. */
    announcedAt: integer(),
    /** The `poll` of the outbox call that last offered it. */
    offeredTo: text(),
    /**
     * Rows that told this result and then failed. They leave the attention list when it is told
     * again.
     */
    failedRows: emptyList<string>(),
    /**
     * The line that its user gets if its announce is abandoned. An interrupted round sets it, since
     * the outbox does not know that round's policy.
     */
    lastResort: prose(),
    /** The row that `release` made of its findings. */
    releasedAs: text(),
    attentionAt: attentionAt(),
    dismissal: dismissal(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("completions_by_entry").on(t.sessionKey, t.entry),
    index("completions_owed")
      .on(t.tenant, t.sessionKey, t.entry)
      .where(sql`state in ('held', 'announced')`),
    index("completions_abandoned").on(t.sessionKey).where(sql`state = 'abandoned'`),
    index("completions_attention").on(t.tenant, t.attentionAt).where(sql`attention_at is not null`),
  ],
);

/** What was decided about a completion, each time. A withheld text carries its own reason. */
export const decisions = sqliteTable(
  "decisions",
  {
    ...entered(),
    run: text().notNull(),
    completionId: text().notNull(),
    announceId: text().notNull(),
    /** The round that settled it. */
    round: text(),
    action: text({ enum: ["announce", "skip", "hold", "settle", "abandon"] }).notNull(),
    reason: text().notNull(),
    evidence: json<string[]>().notNull(),
    /** The rule that decided. Several rules can lead to the same `reason`. */
    rule: text(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("decisions_by_entry").on(t.sessionKey, t.entry),
  ],
);
