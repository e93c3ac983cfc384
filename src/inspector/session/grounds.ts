// Why an entry is as it is: its notes, its evidence and its rule.

import { ruleSentence } from "../../wording/grounds.ts";
import type { EntryNote, Phrase } from "../../wording/phrase.ts";
import { hrefOf } from "../address.ts";
import { badge, type DomChild, el, name } from "../ui/dom.ts";
import { excerpt, moment, withoutMiddle } from "../ui/format.ts";
import type { ViewContext } from "./context.ts";

const LABEL_LENGTH = 200;
const ID_LENGTH = 40;

/** A run and its retry often share a label, and then only the id tells them apart. */
export function runName(id: string, { lookup }: ViewContext): HTMLElement {
  const label = lookup.runs.get(id)?.label;
  if (!label) return name(id);
  const which = lookup.isSharedLabel(label) && [" (", name(withoutMiddle(id, ID_LENGTH)), ")"];
  return el("span", { title: `Run ${id}` }, name(withoutMiddle(label, LABEL_LENGTH)), which);
}

function messageName(id: string, { session, lookup }: ViewContext): DomChild {
  const row = lookup.rows.get(id);
  if (!row) return ["message ", name(id)];
  return el("a", { href: hrefOf({ session, entry: row.entry }) }, `message ${row.seq}`);
}

export function phraseView(phrase: Phrase, context: ViewContext): DomChild {
  if (typeof phrase === "string") return phrase;
  if (Array.isArray(phrase)) return phrase.map((part) => phraseView(part, context));
  if ("time" in phrase) return moment(phrase.time);
  if ("message" in phrase) return messageName(phrase.message, context);
  return el("q", {}, "run" in phrase ? runName(phrase.run, context) : name(phrase.name));
}

export function notesView(notes: EntryNote[], context: ViewContext): HTMLElement[] {
  return notes.map(({ text, isWarning }) =>
    el("p", { class: isWarning ? "remark warning" : "remark" }, phraseView(text, context)),
  );
}

export function ruleView(rule: string | undefined): DomChild {
  if (rule === undefined) return undefined;
  const sentence = ruleSentence(rule);
  return el(
    "p",
    { class: "remark rule" },
    "Rule ",
    el("code", {}, rule),
    sentence && `: ${sentence}`,
  );
}

export function entryLink(
  entry: number,
  { session }: ViewContext,
  ...label: DomChild[]
): HTMLElement {
  return el("a", { class: "button quote", href: hrefOf({ session, entry }) }, label);
}

export function standInBadge(
  { madeGoodBy }: { madeGoodBy?: string },
  { lookup }: ViewContext,
): DomChild {
  if (madeGoodBy === undefined) return undefined;
  return lookup.isPending(madeGoodBy) ? badge("Replaced", "info") : badge("Made good", "good");
}

/** Quotes a message, and leads to it. */
export function messageLink(id: string, context: ViewContext): HTMLElement {
  const row = context.lookup.rows.get(id);
  if (!row) return el("p", { class: "remark" }, "The message ", name(id));
  return entryLink(
    row.entry,
    context,
    el("strong", {}, `Message ${row.seq}`),
    standInBadge(row, context) ?? [
      row.state === "failed" && badge("never arrived", "bad"),
      row.state === "unknown" && badge("in doubt", "warn"),
    ],
    name(excerpt(row.text || (row.files ?? []).join(", "), 120)),
  );
}

export function evidenceList(ids: string[], context: ViewContext): DomChild {
  if (ids.length === 0) return undefined;
  const links = ids.map((id) => messageLink(id, context));
  return el("div", { class: "evidence", role: "group", ariaLabel: "Evidence" }, links);
}
