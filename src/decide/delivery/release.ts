import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { Refused } from "../../../schema/refused.ts";
import { reaches, sameRoute, userAt } from "../../../schema/routes.ts";
import type { Completion, MessageRecord, WithheldRecord } from "../../../schema/state.ts";
import { findingsId, rowView } from "../../../schema/views.ts";
import type { Draft } from "../draft.ts";
import { conflict, invalidField } from "../refusals.ts";
import { resultOf } from "../runs/runs.ts";
import { move } from "../runs/states.ts";
import { overdueAt } from "../sending/lines.ts";
import { noteMessage } from "../turns/unanswered.ts";
import { asRecorded, repliesIn, STANDING } from "./evidence.ts";
import { isForUser, makeGood } from "./failures.ts";
import { sameContent } from "./repeats.ts";
import { asReply } from "./replies.ts";
import { type NewRow, nextRow, record } from "./rows.ts";
import { standInFor, standInForAll } from "./stand-ins.ts";

type Kept = Pick<WithheldRecord, "to" | "entry" | "evidence">;

export function release(draft: Draft, { body }: Call<"release">): Answer<"release"> {
  const kept = draft.recall("withheld", body.id) ?? completionNamed(draft, body.id);
  const failed = kept ? undefined : draft.recall("messages", body.id);
  if (failed && maySendAgain(failed)) return sendAgain(draft, failed, body);
  if (!kept || ("reason" in kept && kept.reason === "silent")) {
    throw new Refused("not-found", "No text is withheld under this id in this session.");
  }
  if (body.to && !userAt(body.to) && !("to" in kept && kept.to && sameRoute(body.to, kept.to))) {
    throw invalidField("/to/channelType", 'is "agent", which reaches another agent and no user');
  }
  const released = draft.recall("messages", kept.releasedAs);
  if (released) {
    if (body.to && !sameRoute(body.to, released.to)) throw conflict("id");
    return { delivery: rowView(released), replayed: true };
  }
  const row =
    "reason" in kept ? releaseText(draft, kept, body) : releaseFindings(draft, kept, body);
  draft.note("deliver", "release");
  return { delivery: rowView(row), replayed: false };
}

/** An edit or a reaction is left out, since its message may have changed or gone by now. */
export function maySendAgain(row: MessageRecord): boolean {
  return !STANDING.includes(row.state) && row.operation === null && isForUser(row);
}

/** The copy is a new row with tries of its own, since the failed one may have used up its own. */
function sendAgain(draft: Draft, failed: MessageRecord, body: Body<"release">): Answer<"release"> {
  const { id, to, entry, text, kind, files, payload, role, round } = failed;
  if (body.to && !sameRoute(body.to, to)) {
    throw invalidField("/to", "must be left out: a message is sent again only to its own chat");
  }
  const standIn = standInFor(failed, (link) => draft.recall("messages", link));
  if (standIn?.source === "release") return { delivery: rowView(standIn), replayed: true };
  const content = { text, kind, files, payload, role, round };
  const row = send(draft, body, { to, entry, evidence: [id] }, content);
  makeGood(draft, failed, row);
  for (const completion of draft.recallAll(
    "completions",
    failed.tells.map((told) => told.id),
  )) {
    settleAbandoned(draft, completion, row, "told");
  }
  draft.note("deliver", "release");
  return { delivery: rowView(row), replayed: false };
}

function releaseText(draft: Draft, kept: WithheldRecord, body: Body<"release">): MessageRecord {
  const { text, kind, files, payload, round } = kept;
  const row = send(draft, body, kept, { text, kind, files, payload, round });
  draft.change("withheld", kept, { releasedAs: row.id, attentionAt: null });
  noteMessage(draft, row);
  return row;
}

/**
 * Finds the completion with this `releaseId`. One that is still held or announced cannot be
 * released, because a round is going to tell it.
 */
function completionNamed(draft: Draft, id: string): Completion | undefined {
  const entry = Number(id.split("-").at(-1));
  if (!Number.isSafeInteger(entry) || id !== findingsId(entry)) return undefined;
  draft.search({ kind: "completion", entry });
  const completion = draft.all("completions").find((one) => one.entry === entry);
  const isOnItsWay = completion?.state === "held" || completion?.state === "announced";
  return completion?.findings && (!isOnItsWay || completion.releasedAs) ? completion : undefined;
}

function releaseFindings(
  draft: Draft,
  completion: Completion,
  body: Body<"release">,
): MessageRecord {
  const origin = userAt(resultOf(draft, completion)?.run.origin);
  const source = { to: origin ?? null, entry: completion.entry, evidence: [] };
  const row = send(draft, body, source, { text: completion.findings, round: null });
  draft.change("completions", completion, { releasedAs: row.id });
  settleAbandoned(draft, completion, row, "untold");
  return row;
}

/** Otherwise the result would stay listed, and invite a second release on top of this one. */
function settleAbandoned(
  draft: Draft,
  completion: Completion,
  row: MessageRecord,
  reason: "told" | "untold",
): void {
  if (completion.state !== "abandoned") return;
  const grounds = { rule: "released", replies: [asReply(row)] };
  move(draft, completion, { action: "settle", reason, grounds });
}

function send(
  draft: Draft,
  body: Body<"release">,
  kept: Kept,
  content: Omit<NewRow, "to" | "source">,
): MessageRecord {
  const to = body.to ?? kept.to;
  if (!to) throw invalidField("/to", "is required: this text had no route");
  const fields = { ...content, to, source: "release" } as const;
  const copy = nextRow(draft, fields);
  const first = body.force ? undefined : sentSince(draft, kept, copy);
  if (first) {
    const detail = `Message ${first.seq} (id ${first.id}) has made this good since, so nothing was sent.`;
    throw new Refused("made-good", detail);
  }
  // Some hosts never poll the outbox. The release must not hide that the user still lacks the text.
  const attentionAt = isForUser(copy) ? overdueAt(copy) : null;
  return record(draft, { ...fields, attentionAt, retryAt: body.viaOutbox ? draft.now : null });
}

/** A release waits for the outbox, and meanwhile the agent may deliver the same content itself. */
export function isOutdatedRelease(draft: Draft, row: MessageRecord): boolean {
  if (row.source !== "release" || row.offers > 0) return false;
  const delivered = { draft, policy: { evidence: "delivered" } } as const;
  const replies = repliesIn(delivered, { to: row.to, afterSeq: row.seq });
  return replies.some((reply) => sameContent(draft, reply, row));
}

/** Finds a row that has given the chat this content, or what it repeated, since it was kept back. */
function sentSince(draft: Draft, kept: Kept, copy: MessageRecord): MessageRecord | undefined {
  const standIn = standInForAll(kept.evidence, (id) => draft.recall("messages", id));
  if (standIn && reaches(standIn.to, copy.to)) return standIn;
  const replies = repliesIn(asRecorded(draft), { to: copy.to, afterSeq: 0 });
  const same = replies.findLast((reply) => sameContent(draft, reply, copy))?.rows[0];
  return same && same.entry > kept.entry ? same : undefined;
}
