// A timeline's entries in plain words.
import type { Route, Row } from "../../schema/message.ts";
import type { Entry } from "../../schema/timeline.ts";
import { explain } from "../inspector/reasons.ts";
import { shorten } from "../text/shorten.ts";
import { shortTime } from "./terminal.ts";

type Of<T extends Entry["type"]> = Extract<Entry, { type: T }>;

export interface Telling {
  /** The rows that are on show, by id, for quoting evidence. */
  rows: Map<string, Row>;
  /** How much of a text to show. */
  textLength: number;
  releaseCommand(withheld: Of<"withheld">): string;
}

const EVIDENCE_LENGTH = 60;

const messageStates: Record<Row["state"], [label: string, why: string]> = {
  delivered: ["Delivered", ""],
  pending: ["Handed to the host", "No receipt has come, so only the host knows if it arrived."],
  failed: ["NOT DELIVERED", "The host tried to send it, and gave up."],
  unknown: ["IN DOUBT", "The host never confirmed that it arrived."],
};

const roundStates: Record<Of<"round">["state"], string> = {
  ended: "",
  open: "It is still open: the host has not reported its end.",
  unfinished: "The host has not reported its end, so it has had no last reply from replyonce.",
};

const completionStates: Record<Of<"completion">["state"], string> = {
  held: "Its announce is waiting for a round to end.",
  announced: "The parent was prompted, and no round has reported dealing with it.",
  abandoned: "No round ever dealt with it, so the user may not have this result.",
  skipped: "",
  settled: "",
};

export function routeName({ channelType, platformId, threadId }: Route): string {
  return `${channelType} ${platformId}${threadId ? `, thread ${threadId}` : ""}`;
}

/** Every line stands behind a bar, so that no text can pass for an entry or a command. */
function quote(text: string | undefined, { textLength }: Telling): string[] {
  if (!text) return [];
  const lines = shorten(text, textLength).replaceAll("\t", "    ").split(/\r?\n/);
  return lines.map((line) => `| ${line}`);
}

function contentOf({ text, files }: Pick<Row, "text" | "files">, telling: Telling): string[] {
  return [...quote(text, telling), ...files.map((file) => `File: ${file}`)];
}

function evidenceOf(ids: string[], { rows }: Telling): string[] {
  return ids.map((id) => {
    const row = rows.get(id);
    if (!row) return `Evidence: message ${id}, which is further back`;
    const start = JSON.stringify(shorten(row.text, EVIDENCE_LENGTH));
    return `Evidence: message ${id} (${row.state}) ${start}`;
  });
}

function message(row: Of<"message">, telling: Telling): string[] {
  const [label, why] = messageStates[row.state];
  const isTheAgents = row.source === "message" || row.source === "sent";
  const what = row.operation ?? (row.kind === "chat" ? "message" : row.kind);
  return [
    `${label}: ${what} ${row.id}, to ${routeName(row.to)}`,
    ...contentOf(row, telling),
    isTheAgents ? "" : explain(row.source).why,
    why,
    row.error ? `The host said: ${JSON.stringify(shorten(row.error, telling.textLength))}` : "",
  ];
}

function withheld(kept: Of<"withheld">, telling: Telling): string[] {
  const { label, why } = explain(kept.reason);
  const release = kept.reason === "silent" ? "" : `To send it: ${telling.releaseCommand(kept)}`;
  return [
    `WITHHELD${kept.to ? ` from ${routeName(kept.to)}` : ""}: ${label}`,
    ...contentOf(kept, telling),
    why,
    ...evidenceOf(kept.evidence, telling),
    kept.releasedAs ? `It was later released, as message ${kept.releasedAs}.` : release,
  ];
}

function ending(end: Of<"ending">, telling: Telling): string[] {
  const { round, action, answered, advice } = end;
  if (action === "nudge") return [`Round ${round} goes on`, explain("nudge").why];
  return [
    `Round ${round} ended, ${answered ? "answered" : "with no answer to its chat"}`,
    ...advice.flatMap(({ to, text }) => [
      `The host was left to send this to ${routeName(to)}:`,
      ...quote(text, telling),
    ]),
  ];
}

/** A headline, then its details. An empty line is one that does not apply. */
function linesOf(entry: Entry, telling: Telling): string[] {
  switch (entry.type) {
    case "round": {
      const origin = entry.origin ? `, for ${routeName(entry.origin)}` : "";
      return [`Round ${entry.id} began${origin}`, roundStates[entry.state]];
    }
    case "message":
      return message(entry, telling);
    case "withheld":
      return withheld(entry, telling);
    case "ending":
      return ending(entry, telling);
    case "run": {
      const headline = `Run ${entry.id} ${entry.spawned ? "was spawned" : "was first heard of"}`;
      return [headline, ...quote(entry.label, telling), ...quote(entry.task, telling)];
    }
    case "completion": {
      const headline = `Run ${entry.run} completed: ${entry.status}`;
      return [headline, ...quote(entry.findings, telling), completionStates[entry.state]];
    }
    case "decision": {
      const { label, why } = explain(entry.reason);
      return [`Run ${entry.run}: ${label}`, why, ...evidenceOf(entry.evidence, telling)];
    }
    case "cancel":
      return [`Cancelled: ${[entry.round ?? [], entry.runs].flat().join(", ")}`];
  }
}

export function tell(entry: Entry, telling: Telling): string[] {
  const [headline, ...details] = linesOf(entry, telling).filter(Boolean);
  return [`${shortTime(entry.at)}  ${headline}`, ...details.map((line) => `    ${line}`)];
}
