// What became of the texts of some rounds, without the texts themselves.
import { and, between, eq, gt, inArray, isNotNull, isNull, or } from "drizzle-orm";
import type { MessageRecord, Round } from "../../schema/state.ts";
import { messages, runs, withheld } from "../../schema/tables/index.ts";
import { type Database, read } from "./database.ts";
import { among, inSession } from "./sql.ts";

const ROWS = 2_000;
/** A round's texts are looked for among this many entries after the last of the rounds began. */
const LATER_ENTRIES = 10_000;

export type TroubledRow = Pick<
  MessageRecord,
  "id" | "round" | "state" | "attentionAt" | "dismissal" | "madeGoodBy" | "parts"
>;

export interface RoundSends {
  /** Rows that failed, are in doubt, or wait for a try. */
  troubled: TroubledRow[];
  /** Withheld texts that are on the attention list, or were dismissed from it. */
  kept: { id: string; round: string | null }[];
  /** The rounds that have a row that is pending or delivered. */
  spoke: Set<string | null>;
  /** The rounds that spawned a run. */
  spawned: Set<string | null>;
}

export async function readRoundSends(db: Database, key: string, of: Round[]): Promise<RoundSends> {
  if (of.length === 0) return { troubled: [], kept: [], spoke: new Set(), spawned: new Set() };
  const ids = of.map(({ id }) => id);
  const places = of.map(({ entry }) => entry);
  const firstEntry = Math.min(...places);
  const lastEntry = Math.max(...places) + LATER_ENTRIES;
  // A row may come before its round's entry, but never before its `afterSeq`.
  const firstSeq = Math.min(...of.map(({ afterSeq }) => afterSeq)) + 1;
  const lastSeq = Math.max(...of.map(({ afterSeq }) => afterSeq)) + LATER_ENTRIES;

  const { id, round, state, attentionAt, dismissal, madeGoodBy, parts } = messages;
  const isOwn = inSession(
    "messages",
    key,
    between(messages.seq, firstSeq, lastSeq),
    among(round, ids),
    eq(messages.isDraft, false),
  );
  const isWaiting = and(
    eq(state, "pending"),
    or(eq(messages.inLine, true), eq(messages.source, "release"), gt(messages.retries, 0)),
  );
  const isKept = inSession(
    "withheld",
    key,
    between(withheld.entry, firstEntry, lastEntry),
    among(withheld.round, ids),
    isNull(withheld.releasedAs),
    or(isNotNull(withheld.attentionAt), isNotNull(withheld.dismissal)),
  );
  const [troubled, kept, spoke, spawned] = await read(db, [
    db
      .select({ id, round, state, attentionAt, dismissal, madeGoodBy, parts })
      .from(messages)
      .where(and(isOwn, or(inArray(state, ["failed", "unknown"]), isWaiting)))
      .limit(ROWS),
    db.select({ id: withheld.id, round: withheld.round }).from(withheld).where(isKept).limit(ROWS),
    db
      .selectDistinct({ round })
      .from(messages)
      .where(and(isOwn, inArray(state, ["pending", "delivered"]))),
    db
      .selectDistinct({ round: runs.round })
      .from(runs)
      .where(
        inSession("runs", key, between(runs.entry, firstEntry, lastEntry), among(runs.round, ids)),
      ),
  ]);
  return { troubled, kept, spoke: roundsOf(spoke), spawned: roundsOf(spawned) };
}

function roundsOf(records: { round: string | null }[]): Set<string | null> {
  return new Set(records.map(({ round }) => round));
}
