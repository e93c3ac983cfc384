// What other processes have done in a session, which only its timeline can tell.
import { expectReplyonceError } from "../error.ts";
import type { Client, ReadAnswer } from "../index.ts";
import type { Posted } from "./drafts.ts";
import type { EarlierRun } from "./earlier-runs.ts";
import { isStreamed } from "./platform.ts";

/** How far back the bot looks. A turn makes about five entries. */
const ENTRIES = 500;

type Entry = ReadAnswer<"timeline">["entries"][number];
type EntryOf<T extends Entry["type"]> = Extract<Entry, { type: T }>;

/** What earlier turns for the same messages have left. */
export interface Leftovers {
  /** The ids of the messages that need no further answer. */
  handled: string[];
  drafts: Posted[];
  /** The ids of the rows that a dead turn had yet to send of its streamed reply. */
  unsent: string[];
  runs: EarlierRun[];
}

/** A session's latest entries. None in an outage, where a process can go only by what it knows. */
export async function readPast(client: Client, session: string): Promise<Entry[]> {
  try {
    const { total } = await client.read.timeline({ session, limit: 1 });
    const entries: Entry[] = [];
    let after: number | undefined = Math.max(0, total - ENTRIES);
    while (after !== undefined && after < total) {
      const page: ReadAnswer<"timeline"> = await client.read.timeline({
        session,
        after,
        limit: ENTRIES,
      });
      entries.push(...page.entries);
      after = page.next;
    }
    return entries;
  } catch (error) {
    expectReplyonceError(error);
    return [];
  }
}

export function leftoversOf(past: Entry[], round: string, inbound: string[]): Leftovers {
  const runs = all(past, "run");
  const earlier = all(past, "round").filter(
    (other) => other.id !== round && other.inbound.some((id) => inbound.includes(id)),
  );
  const hasSpawned = (id: string): boolean => runs.some(({ group }) => group === id);
  const handlers = earlier.filter(
    ({ id, state, answered, cancelled, interrupted }) =>
      cancelled || answered || (state === "ended" && !interrupted && hasSpawned(id)),
  );
  const dead = earlier.filter(({ state }) => state === "unfinished").map(({ id }) => id);
  const unfinished = earlier
    .filter(
      ({ state, interrupted, cancelled }) => !cancelled && (state === "unfinished" || interrupted),
    )
    .map(({ id }) => id);

  // A draft that another message has followed is too far up the chat to hold the answer.
  const rows = all(past, "message").filter(({ operation }) => operation === undefined);
  const isDraft = (row: EntryOf<"message">): boolean =>
    isStreamed(row) && unfinished.includes(row.round ?? "");
  const drafts = new Map<string, Posted>();
  for (const { platformMessageId, text } of rows.slice(
    rows.findLastIndex((row) => !isDraft(row)) + 1,
  )) {
    if (platformMessageId) drafts.set(platformMessageId, { platformMessageId, text });
  }
  const handled = handlers.flatMap((handler) => handler.inbound);
  // A round that had other messages may have spawned for those, so its runs count only if dead.
  const owed = inbound.length === 1 ? inbound : inbound.filter((id) => !handled.includes(id));
  const isSameTurn = (other: EntryOf<"round">): boolean =>
    other.inbound.length === owed.length && other.inbound.every((id) => owed.includes(id));
  return {
    handled,
    drafts: [...drafts.values()],
    unsent: unsentParts(all(past, "message").filter((row) => dead.includes(row.round ?? ""))),
    runs: earlier.flatMap((other) =>
      runsOf(past, other).filter(({ state }) => state === "dead" || isSameTurn(other)),
    ),
  };
}

/** The runs that were spawned by a turn for these results, which then died or failed to send. */
export function runsOfFailedTurns(past: Entry[], results: string[]): EarlierRun[] {
  const unsent = failedTellings(past, results).map(({ round }) => round);
  return all(past, "round")
    .filter(({ id, state }) => state === "unfinished" || unsent.includes(id))
    .filter(({ announces }) => announces.some((run) => results.includes(run)))
    .flatMap((round) => runsOf(past, round));
}

function runsOf(past: Entry[], round: EntryOf<"round">): EarlierRun[] {
  const runs = all(past, "run").filter(({ group, cancelled }) => group === round.id && !cancelled);
  return runs.map(({ id, label, task }): EarlierRun => {
    const run = { id, label, task };
    const end = all(past, "completion").findLast((one) => one.run === id);
    const hasDied = round.state === "unfinished" && (!end || end.overdue);
    if (hasDied) return { ...run, state: "dead" };
    if (end?.status !== "ok") return { ...run, state: "other" };
    const { state, findings } = end;
    if (state === "held" || state === "announced") return { ...run, state: "due", findings };
    const replies = repliesThatTold(past, lastDecisionOn(past, id));
    if (replies.length === 0) return { ...run, state: "other" };
    return { ...run, state: "told", findings, replies };
  });
}

/** Whether each result of an announce was cancelled or told while the announce waited for a turn. */
export function isOutdated(past: Entry[], announce: { id: string; runs: string[] }): boolean {
  return announce.runs.every((run) => {
    if (all(past, "run").some(({ id, cancelled }) => id === run && cancelled)) return true;
    const decision = lastDecisionOn(past, run);
    return decision?.id === announce.id && repliesThatTold(past, decision).length > 0;
  });
}

/** The replies that were to tell one of these runs, and failed. */
export function failedTellings(past: Entry[], runs: string[]): EntryOf<"message">[] {
  return all(past, "message").filter(({ reopened }) => reopened.some((run) => runs.includes(run)));
}

function lastDecisionOn(past: Entry[], run: string): EntryOf<"decision"> | undefined {
  return all(past, "decision").findLast((decision) => decision.run === run);
}

/** The texts that a result was closed on. None where the user may not have all of them. */
function repliesThatTold(past: Entry[], decision: EntryOf<"decision"> | undefined): string[] {
  if (decision?.action !== "settle" && decision?.action !== "skip") return [];
  if (decision.rule === "declined-when-asked") return [];
  const rows = all(past, "message").filter(
    ({ id, tells }) => decision.evidence.includes(id) || tells.includes(decision.run),
  );
  const allStand = rows.every(({ state }) => state === "delivered" || state === "pending");
  return allStand && decision.evidence.length > 0 ? rows.map(({ text }) => text) : [];
}

/** A streamed reply is finished by edits of its drafts, and by new parts with the role `final`. */
function unsentParts(rows: EntryOf<"message">[]): string[] {
  const parts = new Set(rows.filter(isStreamed).map(({ id }) => id));
  return rows
    .filter(({ state }) => state === "pending")
    .filter(({ id, edits, role }) => (edits ? parts.has(edits) : parts.has(id) && role === "final"))
    .map(({ id }) => id);
}

/** Takes rows out of the outbox, and keeps them off the attention list. */
export async function dropRows(client: Client, session: string, ids: string[]): Promise<void> {
  for (const id of ids) {
    const error = "Not sent: a later turn answers the same message";
    await client.receipts({ session, id, state: "failed", error });
    await client.dismiss({ session, id }).catch(expectReplyonceError);
  }
}

/** The rounds and runs that may still bring the user something. */
export function unfinishedIn(past: Entry[]): { rounds: string[]; runs: string[] } {
  // A run that has timed out may still bring a late result.
  const done = all(past, "completion")
    .filter(
      ({ state, status }) => state !== "held" && state !== "announced" && status !== "timeout",
    )
    .map(({ run }) => run);
  const isOwed = ({ id, cancelled }: EntryOf<"run">): boolean => !cancelled && !done.includes(id);
  // A rate limit can leave the rest of an ended round's reply in the outbox.
  const sending = all(past, "message").flatMap(({ state, round }) =>
    state === "pending" ? round : [],
  );
  const rounds = all(past, "round").filter(
    ({ id, state }) => state !== "ended" || sending.includes(id),
  );
  return {
    rounds: rounds.map(({ id }) => id),
    runs: all(past, "run")
      .filter(isOwed)
      .map(({ id }) => id),
  };
}

function all<T extends Entry["type"]>(entries: Entry[], type: T): EntryOf<T>[] {
  return entries.filter((entry): entry is EntryOf<T> => entry.type === type);
}
