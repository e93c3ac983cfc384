import { findCitations } from "./citations.ts";
import type { MarkupKind } from "./forms.ts";
import { findLiterals } from "./literals.ts";
import { markMentions } from "./mentions.ts";
import { findPassages } from "./passages.ts";
import { holdsAt } from "./search.ts";
import { findToolLogs } from "./tool-logs.ts";
import { findTranscripts } from "./transcripts.ts";
import { findXmlTags, type TagOptions } from "./xml.ts";

/** Something that looks like markup. Whether it is, `scan` decides from what surrounds it. */
export interface Tag {
  kind: MarkupKind;
  /** Tags of one name close each other. */
  name: string;
  /** A `lone` tag has no partner: it is `<think/>`, a marker, or a whole passage. */
  role: "opener" | "closer" | "lone";
  start: number;
  end: number;
  /** The name of the chat, where the tag opens a block. */
  to?: string | undefined;
  /** It may well be prose, as "<internal IP>" is, so it is markup only as one of a pair. */
  needsPartner?: boolean | undefined;
  /** The tag is used like a word in a sentence, as in "notes go in <internal> tags". */
  isMention?: boolean;
  /** It has backticks right beside it. */
  isQuoted?: boolean;
  /** See `Form`. */
  isGuess?: boolean | undefined;
  /** See `LiteralForm`. */
  endsReasoning?: boolean | undefined;
}

/** Whether a tag belongs to a section that no user sees. */
export function isHiding({ kind }: Tag): boolean {
  return kind === "reasoning" || kind === "context" || kind === "call";
}

const AFTER_CODE_MARK = /(?<=[`~]\s{0,2})/y;
const BEFORE_CODE_MARK = /\s{0,2}[`~]/y;
const PASSAGE = { kind: "context", name: ":passage", role: "lone", isGuess: true } as const;
const CITATION = { kind: "marker", name: ":citation", role: "lone" } as const;

/** Everything that looks like markup, in code or not, from left to right. */
export function findTags(text: string, options: TagOptions): Tag[] {
  const tags = [...findXmlTags(text, options), ...findLiterals(text)].sort(byStart);
  markMentions(text, tags);
  for (const tag of tags) {
    tag.isQuoted =
      holdsAt(AFTER_CODE_MARK, text, tag.start) &&
      (tag.to !== undefined || holdsAt(BEFORE_CODE_MARK, text, tag.end));
  }
  const passages = [...findPassages(text), ...findTranscripts(text), ...findToolLogs(text)];
  return [
    ...passages.map(({ start, end }) => ({ ...PASSAGE, start, end })),
    ...findCitations(text).map((span) => ({ ...CITATION, ...span })),
    ...tags,
  ].sort(byStart);
}

export function byStart(a: { start: number }, b: { start: number }): number {
  return a.start - b.start;
}
