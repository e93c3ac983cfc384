import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { Completion, MessageRecord, Round, WithheldRecord } from "../../../schema/state.ts";
import { assert } from "../assert.ts";
import type { Draft } from "../draft.ts";
import { modelOnMessage } from "../model/needed.ts";
import { conflict, requireReplay } from "../refusals.ts";
import { announcesOf } from "../runs/announces.ts";
import { reopenAdvised } from "../runs/reopen.ts";
import { openDraft } from "../sending/drafts.ts";
import { nextRows } from "../sending/next.ts";
import { joinRound } from "../turns/inbound.ts";
import { openRound, renewLease } from "../turns/lock.ts";
import { noteMessage } from "../turns/unanswered.ts";
import { type Recorded, recordMessage } from "./edits.ts";
import { readMessageText } from "./message-text.ts";
import {
  listOnce,
  type MessageReason,
  mayShowDraft,
  objectionTo,
  unsentParts,
} from "./objections.ts";
import { recordParts, rowsOfText } from "./parts.ts";
import { noteRepeated } from "./repeated.ts";
import { fieldsOf, keepHidden, type NewRow, record, withhold } from "./rows.ts";
import { noteTopic } from "./topics.ts";
import { BESIDE_ECHO } from "./wording.ts";

export function messages(draft: Draft, call: Call<"messages">): Answer<"messages"> {
  const answer = replay(draft, call) ?? decideMessage(draft, call);
  if (answer.action === "withhold") return answer;
  return { ...answer, ...nextRows(draft, call.body.session, [call.body.to]) };
}

function decideMessage(draft: Draft, call: Call<"messages">): Answer<"messages"> {
  const { body, fingerprint } = call;
  const round = roundOf(draft, body);
  if (body.draft && !mayShowDraft(draft, body, round)) {
    return { action: "withhold", reason: "busy", evidence: [], replayed: false };
  }
  const parsed = readMessageText(call);
  const { id, to, kind, files, payload = null } = body;
  const common = { text: parsed.text, fingerprint, round: round?.id ?? null };
  keepHidden(draft, parsed.hidden, { to, round: common.round });

  const byRules = objectionTo(draft, call, round, parsed);
  const ruling = byRules ? undefined : modelOnMessage(draft, call, round, parsed.text);
  const refusal: typeof byRules = ruling?.isRedundant
    ? { reason: "duplicate", grounds: ruling.grounds }
    : byRules;
  const unsent = refusal ? [] : unsentParts(draft, call, round, parsed.text);
  const objection = unsent.length > 0 ? undefined : (refusal ?? { reason: "duplicate" as const });
  // Where nothing else is left of the text, its first kept piece stands for the message.
  const instead = objection?.reason === "silent" ? parsed.kept[0] : undefined;
  for (const piece of parsed.kept) {
    if (piece !== instead) withhold(draft, { ...piece, round: common.round });
  }
  if (objection) {
    const { reason, grounds } = objection;
    const fields = { ...common, id, to, kind, files, payload, reason, ...instead };
    const kept = withhold(draft, fields, grounds);
    if (round && reason === "duplicate") noteRepeated(draft, round, grounds);
    if (round && reason === "too-many") listOnce(draft, round, kept);
    const reopened = round && reason === "cancelled" ? reopenAdvised(draft, round) : [];
    return { ...withholding(kept, false), announces: announcesIfAny(draft, reopened, false) };
  }
  draft.note("send", "message");
  const rule = parsed.hasEcho ? BESIDE_ECHO : (ruling?.grounds.rule ?? null);
  const fields = { ...common, source: "message", rule } as const;
  const { row, reopened } = recordUnsent(draft, body, fields, unsent);
  return sending(draft, row, reopened, false);
}

function recordUnsent(
  draft: Draft,
  body: Body<"messages">,
  fields: Pick<NewRow, "source" | "round" | "text" | "fingerprint" | "rule">,
  texts: string[],
): Recorded {
  if (body.operation) {
    const platformMessageId = body.editsPlatformMessageId ?? null;
    return recordMessage(draft, body, { ...fields, platformMessageId });
  }
  const message = { ...fieldsOf(draft, body), ...fields };
  if (body.draft) {
    return { row: openDraft(draft, record(draft, { ...message, isDraft: true })), reopened: [] };
  }
  const rows = recordParts(draft, message, texts);
  const [row] = rows;
  assert(row, "A message that is sent has a row");
  noteMessage(draft, row);
  noteTopic(draft, body, rows);
  return { row, reopened: [] };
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
  row: MessageRecord,
  reopened: Completion[],
  replayed: boolean,
): Answer<"messages"> {
  const announces = announcesIfAny(draft, reopened, replayed);
  const { seq, text, state } = row;
  const rows = row.source === "message" && row.parts ? rowsOfText(draft, row) : undefined;
  const parts = rows?.map(({ id, text, state }) => ({ id, text, state }));
  return { action: "send", seq, text, state, parts, announces, evidence: [], replayed };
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
