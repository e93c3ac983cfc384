// The reasons for which the `messages` hook keeps a message, or a part of it, from being sent.
import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { userAt } from "../../../schema/routes.ts";
import type { Round, WithheldRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { repeatsToldResult } from "../runs/repeats.ts";
import { lineTo } from "../sending/lines.ts";
import { sentBefore } from "../turns/reruns.ts";
import { isOwn } from "../turns/rounds.ts";
import { answeredByTwin } from "../turns/twins.ts";
import { asRecorded, repliesOfRound, standingRowsOfRound } from "./evidence.ts";
import type { MessageText } from "./message-text.ts";
import { partsOf } from "./parts.ts";
import { type MessageContent, sameAsLatest, sameCardInRound } from "./repeats.ts";
import { isOnlyText } from "./replies.ts";
import { repeatsTopic } from "./topics.ts";
import type { Grounds } from "./wording.ts";

export type MessageReason = Exclude<Answer<"messages">["reason"], "busy" | undefined>;

/** A streamed draft is shown at once or not at all. A re-run's may only repeat what has been sent. */
export function mayShowDraft(
  draft: Draft,
  { to }: Body<"messages">,
  round: Round | undefined,
): boolean {
  if (!draft.sender || !round || lineTo(draft, to)) return false;
  const tries = draft.recallAll("rounds", round.tries);
  return tries.every((one) =>
    standingRowsOfRound(draft, one, to).every(({ role }) => role === "progress"),
  );
}

export function objectionTo(
  draft: Draft,
  call: Call<"messages">,
  round: Round | undefined,
  { text, hasToken, kept }: MessageText,
): { reason: MessageReason; grounds?: Grounds } | undefined {
  const { to, kind, operation, files, payload = null } = call.body;
  if (round?.cancelled && operation !== "reaction") return { reason: "cancelled" };
  // Sent without its withheld text, an edit would blank the message.
  if (operation === "edit" && text === "" && kept.length > 0) return { reason: "silent" };
  if (!userAt(to) || kind === "system" || operation !== undefined) return undefined;

  if (isOnlyText(call.body) && text === "") return { reason: "silent" };
  const isPrivate = hasToken && text !== "" && call.policy.tokenWithText === "withhold";
  if (isPrivate) return { reason: "private" };
  const grounds = round && repeatOf(draft, call, round, { to, text, files, payload });
  if (grounds) return { reason: "duplicate", grounds };
  return round && isOverLimit(draft, call, round) ? { reason: "too-many" } : undefined;
}

/** A message that is marked as the answer always goes, and no text follows that. */
function isOverLimit(draft: Draft, { body, policy }: Call<"messages">, round: Round): boolean {
  const { maxMessages = Infinity } = policy;
  if (draft.session.lastSeq - round.afterSeq < maxMessages || body.draft) return false;
  const own = repliesOfRound(asRecorded(draft), round, undefined).filter((one) =>
    isOwn(draft, one, round),
  );
  const isFirstFinal = body.role === "final" && own.every(({ role }) => role !== "final");
  return own.length >= maxMessages && !isFirstFinal;
}

/** A model that is stuck in a loop makes one item on the attention list, and not one a message. */
export function listOnce(draft: Draft, round: Round, kept: WithheldRecord): void {
  if (round.isCapped) draft.change("withheld", kept, { attentionAt: null });
  else draft.change("rounds", round, { isCapped: true });
}

function repeatOf(
  draft: Draft,
  { body, policy }: Call<"messages">,
  round: Round,
  message: MessageContent,
): Grounds | undefined {
  const context = { draft, policy };
  const { to, text, files, payload } = message;
  const twin = answeredByTwin(context, round, to, text);
  if (twin || body.draft) return twin;
  const earlier = repeatsTopic(draft, body, message);
  if (earlier) return earlier;
  if (body.kind !== "chat") {
    const card = sameCardInRound(context, round, { ...message, kind: body.kind });
    return card ?? (payload === null ? undefined : sentBefore(context, round, message));
  }
  const inRound = sentBefore(context, round, message) ?? sameAsLatest(context, round, message);
  if (inRound || files.length > 0 || payload !== null) return inRound;
  return repeatsToldResult(context, round, to, text);
}

/** Only a `sender` is given parts, since any other host sends the one `text` that it gets back. */
export function unsentParts(
  draft: Draft,
  { body, policy }: Call<"messages">,
  round: Round | undefined,
  whole: string,
): string[] {
  const { to, files, payload = null } = body;
  const parts = body.sender && !body.operation && !body.draft ? partsOf(whole, policy) : [whole];
  if (!round || parts.length === 1) return parts;
  return parts.filter((text, index) => {
    const attached = index === parts.length - 1 ? { files, payload } : { files: [], payload: null };
    const part = { to, text, ...attached };
    return !sentBefore({ draft, policy }, round, part, parts.slice(index + 1));
  });
}
