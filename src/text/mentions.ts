// Tells a tag that a sentence talks about from one that a model wrote as markup. Markup starts a
// line, follows a full stop, or touches the words beside it. A mention is spaced like any other word.
import { holdsAt } from "./search.ts";
import type { Tag } from "./tags.ts";

/** A letter of a script that sets no space before or after a tag. */
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー]";

/** What people call a tag. */
export const NOUN =
  "(?:(?:tag|block|section|element|token|marker|balise|etiqueta|etiquette)s?|тег\\p{L}{0,3}|блок)(?!\\p{L})|标签|標籤|标记|タグ|태그";

const sticky = (source: string): RegExp => new RegExp(source, "iuy");

// What comes before a tag.
const MID_SENTENCE = sticky(
  `(?<=[^\\s.!?…。！？>\\p{Extended_Pictographic}\\p{M}] {1,2}|\\p{L}\\p{M}{1,3} |(?:e\\.g|i\\.e|\\n\\d)\\. |(?:${UNSPACED}|[，、：(（]))`,
);
const AFTER_SPACE = /(?<!\S)/y;
const AFTER_OPENING_MARK = /(?<=(?<![\p{sc=Latin}\d.!?])["'*_\p{Ps}\p{Pi}]|<code>)/uy;
const AFTER_WORD_OR_STOP = /(?<=[\p{sc=Latin}\p{sc=Cyrillic}\d\n]|(?<!\.)[.!?。！？] *)/uy;
/**
 * Words that cannot end a sentence. A closer after one of them is being talked about, as in "end it
 * with </think>".
 */
const LEADING_WORD =
  "a|an|the|and|or|then|with|at|by|to|of|until|before|after|und|mit|bis|et|par|avec|y|e|con|com|и|до";
const AFTER_LAST_WORD = sticky(`(?<=[\\p{L}\\d] {1,2})(?<! (?:${LEADING_WORD}) )`);

// What comes after a tag.
const CLOSING_MARK = /["'*_\p{Pe}\p{Pf}\p{Pi}](?![\p{sc=Latin}\d])|<\/code>/uy;
const NOUN_NEXT = sticky(`[ -]?(?:${NOUN})`);
const SUBJECT_NEXT = sticky(` (?:${NOUN}|(?:is|and|or) )`);
const LINK_NEXT = sticky(" (?:and|or|to) |,| ?(?:\\.{3}|…|/)? ?</| ?[和与與或とで]| ?开[头始]");
const SENTENCE_GOES_ON = /[,.;:!?)](?!\S)|[，。、）]|['’-]\p{Ll}| [\p{Ll}\p{Lo}(|/→\p{Pd}]/uy;
const CALL_NEXT = /\s{0,4}\[?\{\s{0,4}"|\r?\n<[^\s/]/y;
const ANY_WORD_NEXT = new RegExp(` \\S| *(?:\\r?\\n|$)|${UNSPACED}`, "uy");

/**
 * Sets `isMention` on each tag that is used like a word in a sentence. The tags must be in order.
 */
export function markMentions(text: string, tags: readonly Tag[]): void {
  /** For each name, how the sentence treats the opener that came last. */
  const openers = new Map<string, "named" | "spaced">();
  for (const [index, tag] of tags.entries()) {
    if (touchesMarker(tag, tags[index - 1]) || startsCall(text, tag)) continue;
    const isNamed = isPlainlyNamed(text, tag);
    const opener = tag.role === "closer" ? openers.get(tag.name) : undefined;
    // A block's opener counts as a mention only if a word such as "tag" follows. Mistaking a real
    // one for a mention would send its text to the wrong chat.
    if (tag.to !== undefined) tag.isMention = isNamed && holdsAt(NOUN_NEXT, text, tag.end);
    // In "between <think> and </think>", the closer is a mention because the opener is one.
    else if (isNamed || (opener === "named" && endsPair(text, tag))) tag.isMention = true;
    // "Done <internal> sent by tool </internal>" is a section that a model has padded with spaces.
    else if (opener === "spaced" && holdsAt(AFTER_LAST_WORD, text, tag.start))
      tag.isMention = false;
    else tag.isMention = standsAsWord(text, tag);

    openers.delete(tag.name);
    if (tag.role === "opener" && tag.isMention) openers.set(tag.name, isNamed ? "named" : "spaced");
  }
}

/** MiniMax's marker ends in "[" and starts with "]", which would pass for brackets around a mention. */
function touchesMarker(tag: Tag, previous: Tag | undefined): boolean {
  return previous?.kind === "marker" && !previous.isMention && previous.end === tag.start;
}

/** A call that was cut short has no closer, but its JSON or its next tag shows what it is. */
function startsCall(text: string, { kind, role, end }: Tag): boolean {
  return kind === "call" && role === "opener" && holdsAt(CALL_NEXT, text, end);
}

/** The sentence leaves no doubt: `a <think> tag`, `"<think>"`, or `in <think>…</think>`. */
function isPlainlyNamed(text: string, { role, start, end }: Tag): boolean {
  if (holdsAt(AFTER_OPENING_MARK, text, start) && holdsAt(CLOSING_MARK, text, end)) return true;
  if (!holdsAt(MID_SENTENCE, text, start)) {
    return holdsAt(AFTER_SPACE, text, start) && holdsAt(SUBJECT_NEXT, text, end);
  }
  return holdsAt(NOUN_NEXT, text, end) || (role === "opener" && holdsAt(LINK_NEXT, text, end));
}

/**
 * Whether a closer is the second half of a mentioned pair. A real closer would follow a word, a
 * full stop or a line break.
 */
function endsPair(text: string, { start }: Tag): boolean {
  return !holdsAt(AFTER_WORD_OR_STOP, text, start);
}

function standsAsWord(text: string, { kind, role, start, end }: Tag): boolean {
  if (!holdsAt(MID_SENTENCE, text, start)) return false;
  // Any word may follow an opener that counts as a mention. A mistake here is harmless, because
  // `scan` still treats it as markup if a real closer follows.
  if (role === "opener" && holdsAt(ANY_WORD_NEXT, text, end)) return true;
  if (role === "closer" && !holdsAt(AFTER_SPACE, text, start)) return false;
  // Taken as markup, the closer in "End it with </think>" would hide the whole reply.
  return holdsAt(SENTENCE_GOES_ON, text, end) || (kind === "reasoning" && end === text.length);
}
