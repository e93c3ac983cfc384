// Markup that reads like the conversation's own record: a summary of its history, or a user's turn
// that the model has made up. Either has many paragraphs, so it takes the rest of the text unless
// something marks its end.
import { escapeRegExp, possibleStartAt, type Span } from "./search.ts";

const SUMMARY_STARTS = [
  // Hermes.
  ...[
    "[CONTEXT COMPACTION",
    "[CONTEXT SUMMARY",
    "[PRIOR CONTEXT",
    "[END OF PRIOR CONTEXT",
    "[Your active task list was preserved across context compression",
    "[OUT-OF-BAND USER MESSAGE",
  ],
  // Claude Code, OpenClaw and Codex.
  "This session is being continued from a previous conversation",
  "The conversation history before this point was compacted into",
  "The following is a summary of a branch that this conversation came back from",
  ...["[Post-compaction context refresh", "[Compaction summary"],
  "Another language model started to solve this problem and produced a summary",
];
/** A marker with a sentence going on after it is that sentence's subject. */
const SUMMARY = new RegExp(
  `^(?:${SUMMARY_STARTS.map(escapeRegExp).join("|")})(?![^\\]\\n]{0,40}\\] [a-z]+ )` +
    // What Claude Code's model writes when it is asked to compact.
    "|^(?:<analysis>(?:(?!</?analysis>)[\\s\\S])*</analysis>\\s*)?<summary>\\s*1\\. \\**Primary Request",
  "gm",
);
/** Blocks end it too, since they decide who gets the next text. */
const BLOCK_TAG = "(?=</message>|<message\\s+to\\b)";
const SUMMARY_END = new RegExp(
  `^-* ?END OF CONTEXT SUMMARY.*|\\[/OUT-OF-BAND USER MESSAGE\\]|</summary>|${BLOCK_TAG}`,
  "gm",
);
const TURN_END = new RegExp(BLOCK_TAG, "g");

const LABELS = ["Human:", "H:", "User:", "user"];
const USER_LABEL = /^(?:Human:|H:(?=\s*<)|User:|user(?![a-z_:]))/gm;
/** What hosts put in or straight after a user's turn, and nobody writes in a dialogue. */
const HOST_MARKUP =
  /<(?:channel source=|system-reminder>|task-notification>|teammate-message |total_tokens>|context timezone=|messages>\s*<message |message [^<>]{0,200}sender=)|^Conversation info\b/m;
/** How far after its label a turn's host markup may start. */
const TURN_LENGTH = 500;
const OTHER_SPEAKER = /^(?!Human:|User:|Assistant:)[\p{L} ]{1,20}: /mu;
/** "Human: 46 chromosomes" is a row of data. */
const VALUE = /^ *[-+~≈]?\d/;
const INTRODUCES_DIALOGUE =
  /[:`*-]$|(?:^|\n)#.*$|\b(?:dialog|conversation|example|sample|(?:tran)?script|prompt|scene|exchange|role-?play)/i;
/** A text with more labels than this is a dialogue. */
const MOST_LABELS = 8;

/** Where each starts and ends, in code or not. They may overlap. */
export function findTranscripts(text: string): Span[] {
  const endOfSummary = endFinder(SUMMARY_END, text);
  const summaries = [...text.matchAll(SUMMARY)].map(({ 0: head, index }) => ({
    start: index,
    end: endOfSummary(index + head.length),
  }));
  return [...summaries, ...findMadeUpTurns(text)];
}

function findMadeUpTurns(text: string): Span[] {
  const endOfTurn = endFinder(TURN_END, text);
  const labels = [...text.matchAll(USER_LABEL)].slice(0, MOST_LABELS);
  return labels.flatMap(({ 0: label, index: start }, at) => {
    const [before, after] = [text.slice(0, start), text.slice(start + label.length)];
    const markup = after.slice(0, TURN_LENGTH).search(HOST_MARKUP);
    const hasMarkup = markup >= 0 && !after.slice(0, markup).includes("`");
    // A turn that opens the text may be an echo of the real one, with the real answer after it.
    if (hasMarkup && before.trim() === "") {
      return [
        { start, end: start + label.length + after.slice(0, markup).replace(/system$/, "").length },
      ];
    }
    const isMadeUp = hasMarkup || (at === 0 && breaksIn(before, label, after));
    return isMadeUp ? [{ start, end: endOfTurn(start) }] : [];
  });
}

/** Whether a labelled turn follows a reply, and is no part of a dialogue or a form in that reply. */
function breaksIn(before: string, label: string, after: string): boolean {
  if (label === "user" || VALUE.test(after)) return false;
  if (OTHER_SPEAKER.test(before) || OTHER_SPEAKER.test(after)) return false;
  const isAnswered = /^Assistant:/m.test(after);
  if (before.trim() === "") return label === "Human:" && !isAnswered;
  if (!/\n\r?\n$/.test(before) || INTRODUCES_DIALOGUE.test(before.trimEnd().slice(-300)))
    return false;
  // "User: admin" may be a login.
  return label === "Human:" || isAnswered;
}

/** Finds the next end from positions that only grow, and reads no part of the text twice. */
function endFinder(pattern: RegExp, text: string): (position: number) => number {
  let next = { start: -1, end: -1 };
  return (position) => {
    if (next.start < position) {
      pattern.lastIndex = position;
      const { 0: marker = "", index = text.length } = pattern.exec(text) ?? {};
      next = { start: index, end: index + marker.length };
    }
    return next.end;
  };
}

const STARTS = [...SUMMARY_STARTS, ...LABELS, "<analysis>", "<summary>"];
const ANY_START = new RegExp(`^(?:${STARTS.map(escapeRegExp).join("|")})`, "m");

/** Any later text can decide what such a start is, so a draft stops at the first. */
export function possibleTranscriptAt(text: string): number {
  return possibleStartAt(text, ANY_START, STARTS);
}
