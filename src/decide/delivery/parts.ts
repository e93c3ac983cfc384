// Turns one text into its rows: a row for each part, where it is too long for its platform.
import { limits } from "../../../schema/constants.ts";
import type { Policy } from "../../../schema/policy.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import { split } from "../../text/split.ts";
import type { Draft } from "../draft.ts";
import { invalidField } from "../refusals.ts";
import { blank, closeDrafts, filling } from "../sending/drafts.ts";
import { STANDING } from "./evidence.ts";
import { isOnlyText, type Reply, replyEndingAt } from "./replies.ts";
import { type NewRow, record } from "./rows.ts";

/** Leaves room within `limits.idLength` for a part's number. */
const ID_STEM = 500;

/** `earlier` counts the parts that the call has made of its other texts. */
export function partsOf(text: string, { maxLength = Infinity }: Policy, earlier = 0): string[] {
  if (text.length <= maxLength) return [text];
  const parts = split(text, maxLength);
  if (earlier + parts.length <= limits.parts) return parts;
  throw invalidField("/policy/maxLength", `would make more than ${limits.parts} deliveries`);
}

/** Files and buttons go with the last part. The parts fill the round's streamed drafts, if any. */
export function recordParts(draft: Draft, whole: NewRow, texts: string[]): MessageRecord[] {
  const { id, files = [], payload = null, kind = "chat", ...common } = whole;
  const drafts = closeDrafts(draft, whole.round, whole.to);
  // An edit can carry only text, so any other message is posted below the blanked drafts.
  if (!isOnlyText({ kind, files, payload })) blank(draft, drafts.splice(0));

  const count = texts.length;
  const parts = count > 1 ? { firstSeq: draft.session.lastSeq + 1, count } : null;
  const rows = texts.map((text, index) =>
    record(draft, {
      ...common,
      ...filling(drafts[index]),
      ...(index === count - 1 && { kind, files, payload }),
      id: partId(draft, id, index),
      text,
      parts,
      whole: parts && index === 0 ? whole.text : null,
    }),
  );
  blank(draft, drafts.slice(count));
  return rows;
}

/** The ids follow from the host's own, so that a client which splits in an outage makes the same. */
function partId(draft: Draft, id: string | undefined, index: number): string | undefined {
  if (id === undefined || index === 0) return id;
  const derived = `${id.slice(0, ID_STEM).toWellFormed()}~${index + 1}`;
  return draft.find("messages", derived) ? undefined : derived;
}

/** All the rows of the text that this one is a part of. */
export function rowsOfText(draft: Draft, part: MessageRecord): MessageRecord[] {
  const { parts } = part;
  if (!parts) return [part];
  if (parts.firstSeq <= draft.session.live.afterSeq) draft.search({ kind: "parts", ...parts });
  return draft.rows.filter((row) => row.parts?.firstSeq === parts.firstSeq);
}

/** The whole reply that this row is a part of. Undefined where an edit has since replaced it. */
export function replyWith(draft: Draft, part: MessageRecord): Reply | undefined {
  const last = rowsOfText(draft, part).at(-1);
  const index = draft.rows.findLastIndex(({ id }) => id === last?.id);
  return replyEndingAt(draft, index, STANDING);
}
