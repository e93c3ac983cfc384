// Tells a timeline's entries in plain words, for `replyonce timeline`.
import type { Route, Row } from "../../schema/message.ts";
import type { Caution, Entry, EntryOf } from "../../schema/timeline.ts";
import { shorten } from "../text/shorten.ts";
import { cautionNotes } from "../wording/cautions.ts";
import { ruleSentence } from "../wording/grounds.ts";
import type { Lookup } from "../wording/lookup.ts";
import type { EntryNote, Phrase } from "../wording/phrase.ts";
import { explain, RELEASE_DELAY } from "../wording/reasons.ts";
import { cancelled, cancelNotes, outcomeLabel, roundNotes } from "../wording/rounds.ts";
import {
  completionNotes,
  decisionNotes,
  explainDecision,
  findingsOfferedAt,
  howItEnded,
  runNotes,
} from "../wording/runs.ts";
import {
  DRAFT,
  explainDropped,
  explainSource,
  IN_LINE,
  messageNotes,
  whyWithheld,
  withheldNotes,
} from "../wording/texts.ts";
import { shortTime } from "./terminal.ts";

export interface StoryOptions {
  lookup: Lookup;
  /** How much of a text to show. */
  textLength: number;
  releaseCommand(text: { id: string; to?: Route }): string;
}

const EVIDENCE_LENGTH = 60;
const LABEL_LENGTH = 60;

const messageStates: Record<Row["state"], [label: string, why: string]> = {
  delivered: ["Delivered", ""],
  pending: [
    "Handed to the host",
    "No receipt has confirmed it, so only the host knows if it arrived.",
  ],
  failed: ["NOT DELIVERED", "It did not arrive."],
  unknown: ["IN DOUBT", "The host never confirmed that it arrived."],
};

function stateOf(row: EntryOf<"message">, lookup: Lookup): [label: string, why: string] {
  const { state, source } = row;
  if (row.draft) return ["Streamed draft", DRAFT];
  if (row.dropped) {
    const { label, why } = explainDropped(row);
    return [label, why];
  }
  if (row.madeGoodBy && lookup.isPending(row.madeGoodBy)) return messageStates[state];
  if (row.madeGoodBy) return [state === "failed" ? "Failed, and made good" : "Made good", ""];
  if (row.inLine) return ["Waiting to be sent", IN_LINE];
  // A release goes to no host, so the row may not have left the outbox yet.
  const isWaiting = state === "pending" && source === "release";
  if (isWaiting) return ["In the outbox", RELEASE_DELAY];
  return row.retryAt ? ["Waiting to be sent", ""] : messageStates[state];
}

export function routeName({ channelType, platformId, threadId }: Route): string {
  return `${channelType} ${platformId}${threadId ? `, thread ${threadId}` : ""}`;
}

/**
 * Puts a bar before each line of a text, so that it cannot be mistaken for an entry or a command.
 */
function quote(text: string | undefined, { textLength }: StoryOptions): string[] {
  if (!text) return [];
  const lines = shorten(text, textLength).replaceAll("\t", "    ").split(/\r?\n/);
  return lines.map((line) => `| ${line}`);
}

function contentOf({ text, files }: Pick<Row, "text" | "files">, story: StoryOptions): string[] {
  return [...quote(text, story), ...files.map((file) => `File: ${file}`)];
}

/** Names a run in a headline: by its label if it has one, and always by its id. */
function runName(id: string, lookup: Lookup): string {
  const label = lookup.runs.get(id)?.label;
  return label ? `${JSON.stringify(shorten(label, LABEL_LENGTH))} (${id})` : id;
}

/** Names a run in a sentence, where a label that no other run has is enough. */
function mention(id: string, lookup: Lookup): string {
  const label = lookup.runs.get(id)?.label;
  if (!label) return JSON.stringify(id);
  const isEnough = label.length <= LABEL_LENGTH && !lookup.isSharedLabel(label);
  return isEnough ? JSON.stringify(label) : runName(id, lookup);
}

function spell(phrase: Phrase, lookup: Lookup): string {
  if (typeof phrase === "string") return phrase;
  if (Array.isArray(phrase)) return phrase.map((part) => spell(part, lookup)).join("");
  if ("time" in phrase) return shortTime(phrase.time);
  if ("message" in phrase) return `message ${phrase.message}`;
  return "run" in phrase ? mention(phrase.run, lookup) : JSON.stringify(phrase.name);
}

function noteLines(notes: EntryNote[], { lookup }: StoryOptions): string[] {
  return notes.map(
    ({ text, isWarning }) => `${isWarning ? "WARNING: " : ""}${spell(text, lookup)}`,
  );
}

function cautionLines(cautions: Caution[], { lookup }: StoryOptions): string[] {
  return cautionNotes(cautions).map(({ text }) => `CAUTION: ${spell(text, lookup)}`);
}

function ruleLine(rule: string | undefined): string {
  return rule ? [`Rule ${rule}`, ruleSentence(rule)].filter(Boolean).join(": ") : "";
}

function evidenceOf(ids: string[], { lookup }: StoryOptions): string[] {
  return ids.map((id) => {
    const row = lookup.rows.get(id);
    if (!row) return `Evidence: message ${id}, which is further back`;
    const start = JSON.stringify(shorten(row.text, EVIDENCE_LENGTH));
    return `Evidence: message ${id} (${row.state}) ${start}`;
  });
}

function message(row: EntryOf<"message">, story: StoryOptions): string[] {
  const [label, why] = stateOf(row, story.lookup);
  const isTheAgents = row.source === "message" || row.source === "sent";
  const what = row.operation ?? (row.kind === "chat" ? "message" : row.kind);
  const part = row.part ? ` (part ${row.part.number} of ${row.part.of})` : "";
  return [
    `${label}: ${what} ${row.id}${part}, to ${routeName(row.to)}`,
    ...contentOf(row, story),
    row.edits ? `It rewrites message ${row.edits}.` : "",
    isTheAgents ? "" : explainSource(row).why,
    ruleLine(row.rule),
    why,
    row.error ? `The reason given: ${JSON.stringify(shorten(row.error, story.textLength))}` : "",
    ...noteLines(messageNotes(row, story.lookup), story),
    ...cautionLines(row.cautions, story),
    row.releaseId ? `To send it again: ${story.releaseCommand({ ...row, id: row.releaseId })}` : "",
  ];
}

function withheld(kept: EntryOf<"withheld">, story: StoryOptions): string[] {
  const { label, why } = whyWithheld(kept);
  const command = story.releaseCommand(kept);
  const isMadeGood = kept.cautions.includes("made-good");
  const offer = isMadeGood
    ? `To send it anyway, add --force to: ${command}`
    : `To send it: ${command}`;
  const release = kept.reason === "silent" ? [] : [...cautionLines(kept.cautions, story), offer];
  // A text that was set aside for a nudge goes out by itself if the nudge brings nothing.
  const later = kept.reason === "nudged" ? "It later became" : "It was later released, as";
  return [
    `WITHHELD${kept.to ? ` from ${routeName(kept.to)}` : ""}: ${label}`,
    ...contentOf(kept, story),
    why,
    ...evidenceOf(kept.evidence, story),
    ruleLine(kept.rule),
    ...noteLines(withheldNotes(kept, story.lookup), story),
    ...(kept.releasedAs ? [`${later} message ${kept.releasedAs}.`] : release),
  ];
}

function ending(end: EntryOf<"ending">, story: StoryOptions): string[] {
  const { round, action, advice } = end;
  if (action === "nudge")
    return [`Round ${round} goes on`, explain("nudge").why, ruleLine(end.rule)];
  // The ending's own `answered` is what the host was told then, which a receipt may have undone.
  const outcome = story.lookup.rounds.get(round)?.outcome;
  return [
    `Round ${round} ended${outcome ? `: ${outcomeLabel(outcome)}` : ""}`,
    ...advice.flatMap(({ to, text }) => [
      `The host was left to send this to ${routeName(to)}:`,
      ...quote(text, story),
    ]),
  ];
}

function run(started: EntryOf<"run">, story: StoryOptions): string[] {
  return [
    `Run ${runName(started.id, story.lookup)} ${started.spawned ? "was spawned" : "was first heard of"}`,
    ...((started.label ?? "").length > LABEL_LENGTH ? quote(started.label, story) : []),
    ...quote(started.task, story),
    ...noteLines(runNotes(started), story),
  ];
}

function offerLines(at: EntryOf<"completion" | "decision">, story: StoryOptions): string[] {
  const { releaseId: id, origin: to, cautions = [] } = findingsOfferedAt(at, story.lookup) ?? {};
  if (id === undefined) return [];
  const command = story.releaseCommand({ id, to });
  return [...cautionLines(cautions, story), `To send the findings: ${command}`];
}

function completion(ended: EntryOf<"completion">, story: StoryOptions): string[] {
  return [
    `Run ${runName(ended.run, story.lookup)} ${howItEnded(ended)}`,
    ...quote(ended.findings, story),
    ...noteLines(completionNotes(ended), story),
    ended.releasedAs ? `Its findings were later released, as message ${ended.releasedAs}.` : "",
    ...offerLines(ended, story),
  ];
}

function decision(decided: EntryOf<"decision">, story: StoryOptions): string[] {
  const { label, why } = explainDecision(decided);
  return [
    `Run ${runName(decided.run, story.lookup)}: ${label}`,
    why,
    ...evidenceOf(decided.evidence, story),
    ruleLine(decided.rule),
    ...noteLines(decisionNotes(decided, story.lookup), story),
    ...offerLines(decided, story),
  ];
}

/** A headline, then its details. An empty line is one that does not apply. */
function linesOf(entry: Entry, story: StoryOptions): string[] {
  switch (entry.type) {
    case "round": {
      const origin = entry.origin ? `, for ${routeName(entry.origin)}` : "";
      return [`Round ${entry.id} began${origin}`, ...noteLines(roundNotes(entry), story)];
    }
    case "message":
      return message(entry, story);
    case "withheld":
      return withheld(entry, story);
    case "ending":
      return ending(entry, story);
    case "run":
      return run(entry, story);
    case "completion":
      return completion(entry, story);
    case "decision":
      return decision(entry, story);
    case "cancel":
      return [
        `The host cancelled ${spell(cancelled(entry), story.lookup)}`,
        ...noteLines(cancelNotes(entry), story),
      ];
  }
}

export function tell(entry: Entry, story: StoryOptions): string[] {
  const [headline, ...details] = linesOf(entry, story).filter(Boolean);
  return [`${shortTime(entry.at)}  ${headline}`, ...details.map((line) => `    ${line}`)];
}
