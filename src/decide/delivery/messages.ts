import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { sameRoute, userAt } from "../../../schema/routes.ts";
import type { Completion, MessageRecord, Round, WithheldRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { modelOnText } from "../model/needed.ts";
import { conflict, requireReplay } from "../refusals.ts";
import { announcesOf } from "../runs/announces.ts";
import { reopenAdvised } from "../runs/reopen.ts";
import { repeatsToldResult } from "../runs/repeats.ts";
import { joinRound } from "../turns/inbound.ts";
import { openRound, renewLease } from "../turns/lock.ts";
import { answeredByTwin } from "../turns/twins.ts";
import { recordMessage } from "./edits.ts";
import { clearMadeGood } from "./failures.ts";
import { type MessageText, readMessageText } from "./message-text.ts";
import {
  type MessageContent,
  sameAsLatest,
  sameCardInRound,
  sentBeforeFailure,
} from "./repeats.ts";
import { keepHidden, withhold } from "./rows.ts";
import type { Grounds } from "./wording.ts";

type MessageReason = NonNullable<Answer<"messages">["reason"]>;

export function messages(draft: Draft, call: Call<"messages">): Answer<"messages"> {
  const earlier = replay(draft, call);
  if (earlier) return earlier;

  const { body, fingerprint } = call;
  const round = roundOf(draft, body);
  const parsed = readMessageText(call);
  const { id, to, kind, files, payload = null } = body;
  const common = { text: parsed.text, fingerprint, round: round?.id ?? null };
  keepHidden(draft, parsed.hidden, { to, round: common.round });

  const objection = objectionTo(draft, call, round, parsed);
  // Where nothing else is left of the text, its first kept piece stands for the message.
  const instead = objection?.reason === "silent" ? parsed.kept[0] : undefined;
  for (const piece of parsed.kept) {
    if (piece !== instead) withhold(draft, { ...piece, round: common.round });
  }
  if (objection) {
    const { reason, grounds } = objection;
    const fields = { ...common, id, to, kind, files, payload, reason, ...instead };
    const kept = withhold(draft, fields, grounds);
    const reopened = round && reason === "cancelled" ? reopenAdvised(draft, round) : [];
    return { ...withholding(kept, false), announces: announcesIfAny(draft, reopened, false) };
  }
  draft.note("send", "message");
  const { row, reopened } = recordMessage(draft, body, { ...common, source: "message" });
  clearMadeGood(draft, row.round);
  return sending(draft, row, reopened, false);
}

/**
 * The round that the message names, or else the open one. Its lease is renewed, since a message
 * shows that it is still running.
 */
function roundOf(draft: Draft, body: Body<"messages">): Round | undefined {
  const round = body.round === undefined ? openRound(draft) : joinRound(draft, body.round, body);
  if (round) renewLease(draft, round);
  return round;
}

function objectionTo(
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

  const isOnlyText = kind === "chat" && files.length === 0 && payload === null;
  if (isOnlyText && text === "") return { reason: "silent" };
  const isPrivate = hasToken && text !== "" && call.policy.tokenWithText === "withhold";
  if (isPrivate) return { reason: "private" };
  const grounds = round && repeatOf(draft, call, round, { to, text, files, payload });
  return grounds && { reason: "duplicate", grounds };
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
  if (twin) return twin;
  if (body.kind !== "chat") return sameCardInRound(context, round, { ...message, kind: body.kind });
  const inRound =
    sentBeforeFailure(context, round, message) ?? sameAsLatest(context, round, message);
  if (inRound || files.length > 0 || payload !== null) return inRound;
  const told = repeatsToldResult(context, round, to, text);
  if (told || body.role === "progress") return told;
  const ruling = modelOnText(context, round, to, text);
  return ruling?.isRedundant ? ruling.grounds : undefined;
}

function replay(draft: Draft, call: Call<"messages">): Answer<"messages"> | undefined {
  const { id, to, text } = call.body;
  const kept = draft.find("withheld", id);
  if (kept) {
    requireReplay(kept, call, "id");
    return withholding(kept, true);
  }
  const row = draft.find("messages", id);
  if (!row) return undefined;
  if (row.source === "message") requireReplay(row, call, "id");
  const reopened = row.rewrites === null ? [] : draft.recallAll("completions", row.reopened);
  if (row.source !== "sent") return sending(draft, row, reopened, true);
  // The host reported this send itself, so its row was never cleaned.
  if (row.text !== text || !sameRoute(row.to, to)) throw conflict("id");
  return sending(draft, { ...row, text: readMessageText(call).text }, reopened, true);
}

function sending(
  draft: Draft,
  { seq, text, state }: MessageRecord,
  reopened: Completion[],
  replayed: boolean,
): Answer<"messages"> {
  const announces = announcesIfAny(draft, reopened, replayed);
  return { action: "send", seq, text, state, announces, evidence: [], replayed };
}

function announcesIfAny(
  draft: Draft,
  reopened: Completion[],
  replayed: boolean,
): Answer<"messages">["announces"] {
  return reopened.length > 0 ? announcesOf(draft, reopened, replayed) : undefined;
}

function withholding({ reason, evidence }: WithheldRecord, replayed: boolean): Answer<"messages"> {
  // Only this hook stores a withheld text under a fingerprint, so the reason is one of its own.
  return { action: "withhold", reason: reason as MessageReason, evidence, replayed };
}
