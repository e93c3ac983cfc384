// Views of the messages that were sent, and of the texts that were withheld.
import type { Advice, Row } from "../../../schema/message.ts";
import type { EntryOf } from "../../../schema/timeline.ts";
import { unusual } from "../../wording/cautions.ts";
import { explain, RELEASE_DELAY } from "../../wording/reasons.ts";
import {
  DRAFT,
  explainDropped,
  explainSource,
  IN_LINE,
  messageNotes,
  whyWithheld,
  withheldNotes,
} from "../../wording/texts.ts";
import { badge, button, type DomChild, el, name, type Tone } from "../ui/dom.ts";
import { clock, excerpt, route } from "../ui/format.ts";
import type { ViewContext } from "./context.ts";
import { evidenceList, messageLink, notesView, ruleView, standInBadge } from "./grounds.ts";
import { fileList, prose } from "./text.ts";

const STATES: Record<Row["state"], [label: string, tone: Tone]> = {
  delivered: ["Delivered", "good"],
  pending: ["Pending", "info"],
  failed: ["Failed", "bad"],
  unknown: ["In doubt", "warn"],
};

function heading(status: DomChild, about: DomChild[], at: string): HTMLElement {
  const parts = about.filter(Boolean).map((part) => el("span", {}, part));
  return el("header", {}, status, el("span", { class: "about" }, parts), clock(at));
}

/** Why a message is here, or what became of it, where that is not plain to see. */
function remarkOn(row: EntryOf<"message">): DomChild {
  if (row.draft) return DRAFT;
  if (row.dropped) return explainDropped(row).why;
  if (row.state === "failed" || row.state === "unknown") {
    const error = row.error && [" The reason given: ", name(excerpt(row.error, 300))];
    return [explain(`receipt-${row.state}`).why, error];
  }
  if (row.inLine) return [IN_LINE, row.error && [" Its last try: ", name(excerpt(row.error, 300))]];
  if (row.source === "release" && row.state === "pending") {
    return `No host has confirmed sending it. ${RELEASE_DELAY}`;
  }
  return (row.source === "bare" || row.source === "fallback") && explainSource(row).why;
}

function contentOf({ text, files, payload }: EntryOf<"message" | "withheld">): DomChild {
  const json = payload !== undefined && prose(JSON.stringify(payload, null, 2));
  const details = json && el("details", { class: "remark" }, el("summary", {}, "Payload"), json);
  return [prose(text), fileList(files), details];
}

function sendAgainButton(row: EntryOf<"message">, { release }: ViewContext): DomChild {
  const { releaseId: id } = row;
  if (!release || id === undefined) return undefined;
  return button("Send again", () => release({ ...row, id, isResend: true }), "link");
}

export function messageView(row: EntryOf<"message">, context: ViewContext): HTMLElement {
  const remark = remarkOn(row);
  const [state, tone] = STATES[row.state];
  const label = row.dropped ? explainDropped(row).label : state;
  // Only what a user may lack should catch the eye.
  const isSettled = row.draft || row.dropped || row.madeGoodBy;
  const form = row.operation ?? (row.kind !== "chat" && row.kind);
  const part = row.part && `part ${row.part.number} of ${row.part.of}`;
  const about = [
    `Message ${row.seq}`,
    row.draft ? "Streamed draft" : explainSource(row).label,
    form,
    row.role,
    part,
    ["to ", route(row.to)],
  ];
  return el(
    "article",
    { class: isSettled ? "bubble" : `bubble ${row.state}` },
    heading(
      [badge(label, isSettled ? "plain" : tone), !row.dropped && standInBadge(row, context)],
      about,
      row.at,
    ),
    contentOf(row),
    row.edits !== undefined &&
      el("div", { class: "remark" }, "It rewrites: ", messageLink(row.edits, context)),
    remark && el("p", { class: "remark" }, remark),
    ruleView(row.rule),
    notesView(messageNotes(row, context.lookup), context),
    sendAgainButton(row, context),
  );
}

/** What a host that sends by itself was told to send. The service has no row for it. */
export function adviceView(advice: Advice, at: string): HTMLElement {
  const about = [explainSource(advice).label, ["to ", route(advice.to)]];
  const status = badge("Left to the host", "info");
  return el("article", { class: "bubble" }, heading(status, about, at), prose(advice.text));
}

function outcomeOf(kept: EntryOf<"withheld">, context: ViewContext): DomChild {
  if (kept.releasedAs !== undefined) {
    return [
      el("p", { class: "remark" }, "It later became:"),
      messageLink(kept.releasedAs, context),
    ];
  }
  const { release } = context;
  if (!release || kept.reason === "silent") return undefined;
  const open = (): void => release(kept);
  const isUnwise = unusual(kept.cautions).length > 0;
  return isUnwise ? button("Release anyway", open, "link") : button("Release", open, "release");
}

export function withheldView(kept: EntryOf<"withheld">, context: ViewContext): HTMLElement {
  const { label, why } = whyWithheld(kept);
  const status = kept.releasedAs === undefined ? badge("Withheld", "warn") : badge("Was withheld");
  return el(
    "article",
    { class: "bubble withheld" },
    heading(status, [label, kept.to && ["for ", route(kept.to)]], kept.at),
    contentOf(kept),
    el(
      "footer",
      {},
      el(
        "div",
        {},
        el("p", { class: "remark" }, why),
        evidenceList(kept.evidence, context),
        ruleView(kept.rule),
        notesView(withheldNotes(kept, context.lookup), context),
      ),
      el("div", { class: "outcome" }, outcomeOf(kept, context)),
    ),
  );
}
