// The ways in which a text can repeat what its own round has already sent.
import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { MessageRecord, Round } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import {
  type EvidenceContext,
  failedRowsOfRound,
  repliesOfRound,
  standingRowsOfRound,
} from "./evidence.ts";
import { asReply } from "./replies.ts";
import { coveredBy, type Grounds } from "./wording.ts";

export type MessageContent = Pick<MessageRecord, "to" | "text" | "files" | "payload">;

/**
 * Finds the round's replies that already say everything in a text. They must include the latest
 * reply that the user may have read. So "The site is up", "It is down", "The site is up" all go
 * out, even if it is unknown whether the second arrived.
 */
export function coveredInRound(
  context: EvidenceContext,
  round: Round,
  to: Route,
  text: string,
): Grounds | undefined {
  const grounds = coveredBy(context.draft, text, repliesOfRound(context, round, to));
  if (!grounds) return undefined;
  const said = repliesOfRound(context, round, to, { doubtful: true });
  const latest = said.findLast((reply) => reply.text.trim() !== "");
  return grounds.replies.some(({ seq }) => seq === latest?.seq) ? grounds : undefined;
}

/** Finds whether a message is the same as the round's latest reply to that route. */
export function sameAsLatest(
  context: EvidenceContext,
  round: Round,
  message: MessageContent,
): Grounds | undefined {
  const [latest] = repliesOfRound(context, round, message.to, { count: 1 });
  if (!latest || !sameContent(context.draft, latest, message)) return undefined;
  // If a later send is `unknown`, the user may have read something else since, so this is no
  // repeat.
  const [lastSaid] = repliesOfRound(context, round, message.to, { count: 1, doubtful: true });
  return lastSaid?.seq === latest.seq ? { rule: "same-as-latest", replies: [latest] } : undefined;
}

/**
 * Finds an equal card or question anywhere in the round. Unlike a text, it stays in the chat to be
 * acted on, so a later message does not make it news again.
 */
export function sameCardInRound(
  context: EvidenceContext,
  round: Round,
  message: MessageContent & Pick<MessageRecord, "kind">,
): Grounds | undefined {
  const { kind, text, payload, to } = message;
  // Without a payload, the service sees no more of a card than its caption.
  const isSeenWhole = payload !== null || (kind === "question" && text !== "");
  if (!isSeenWhole) return undefined;
  const equal = repliesOfRound(context, round, to).findLast(
    (reply) => reply.kind === kind && sameContent(context.draft, reply, message),
  );
  return equal && { rule: "same-card", replies: [equal] };
}

/**
 * After a failed send, an agent often starts again from its first message. Say that parts 1 and 2
 * arrived and part 3 failed: the new parts 1 and 2 are repeats, and the new part 3 goes out. They
 * must come in their first order, and the rule ends with the first message that is sent.
 */
export function sentBeforeFailure(
  context: EvidenceContext,
  known: Round,
  message: MessageContent,
): Grounds | undefined {
  const { draft, policy } = context;
  const round = draft.recall("rounds", known.id) ?? known;
  const failed = latestFailure(draft, round, message.to);
  if (!failed || sameContent(draft, failed, message)) return undefined;
  const rows = standingRowsOfRound(draft, round, message.to);
  if (rows.some((row) => row.seq > (failed.failedAfterSeq ?? failed.seq))) return undefined;

  const afterSeq = round.retried?.failed === failed.id ? round.retried.untilSeq : 0;
  const hasArrived = (row: MessageRecord): boolean =>
    row.state === "delivered" || policy.evidence === "recorded";
  const isUnedited = (row: MessageRecord): boolean =>
    row.rewrites === null && row.editedBy.length === 0;
  const first = rows
    .filter((row) => row.seq > afterSeq && hasArrived(row) && isUnedited(row))
    .find((row) => sameContent(draft, row, message));
  if (!first) return undefined;
  draft.change("rounds", round, { retried: { failed: failed.id, untilSeq: first.seq } });
  return { rule: "sent-before-failure", replies: [asReply(first)] };
}

function latestFailure(draft: Draft, round: Round, to: Route): MessageRecord | undefined {
  const latest = failedRowsOfRound(draft, round, to)
    .filter((row) => sameRoute(row.to, to))
    .sort((a, b) => Number(a.failedAfterSeq) - Number(b.failedAfterSeq))
    .at(-1);
  // An `unknown` send may have arrived. If it said "It is down", then repeating an earlier "The
  // site is up" is news, so only a certain failure starts this rule.
  return latest?.state === "failed" ? latest : undefined;
}

export function sameContent(draft: Draft, a: MessageContent, b: MessageContent): boolean {
  return sameAttachments(a, b) && draft.judge.sameWording(a.text, b.text);
}

export function sameAttachments(a: MessageContent, b: MessageContent): boolean {
  return sameJson(a.files.toSorted(), b.files.toSorted()) && sameJson(a.payload, b.payload);
}

/** Equal as JSON values, whatever the order of their keys. */
function sameJson(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const theirs = new Map(Object.entries(b));
  const ours = Object.entries(a);
  const isSameShape = Array.isArray(a) === Array.isArray(b) && ours.length === theirs.size;
  return isSameShape && ours.every(([key, value]) => sameJson(value, theirs.get(key)));
}
