// How a tag's attributes are read. Models misquote them in many ways, and a wrong reading of `to`
// would send a block to the wrong chat.

const QUOTES = "\"'`“”„‘’«»";
const KEY = `[^\\s${QUOTES}<>=,;/]+`;
// Only a quoted value may hold a "<", so a tag that never ends is given up at the next one.
const VALUE = `"(?:(?!</)[^"])*"|'(?:(?!</)[^'])*'|[^\\s"'<>,;]+`;
const ATTRIBUTES = `(?:(?:[\\s,;]+|(?<=["']))${KEY}(?:\\s*=\\s*(?:${VALUE}))?){0,32}`;

/** What follows the name of a well-formed tag. Qwen's `<function=search>` counts as one. */
export const WELL_FORMED = new RegExp(`${ATTRIBUTES}[\\s,;]*/?>|=[^\\s<>]+>`, "y");
/** What follows the name of a tag with broken quotes, or of one that lacks its ">". */
export const MALFORMED = /\s[^<>]*>|(?<=message)\s+to\s*=\s*(?:"[^"<>\n]*"|'[^'<>\n]*')|$/iy;

const HAS_TO = /[\s,;"'”’]to\s*=/i;
const WORDS_ONLY = /^(?![\s\w:.-]*=)\s*\S/;
const ATTRIBUTE = new RegExp(`(?<=[\\s,;"'”’])(${KEY})\\s*=\\s*("[^"]*"|'[^']*'|“[^“”]*”|)`, "g");
const QUOTE = `\\\\?[${QUOTES}]`;
const QUOTED_NAME = new RegExp(`^${QUOTE}(.*?)${QUOTE}(?:[\\s,;]+${KEY})*[,;]?$`, "s");
const NAME_EDGES = new RegExp(`^${QUOTE}|[,;]$`, "g");

/** Whether a tag has words in place of attributes, as the placeholder "<internal IP>" does. */
export function isPlaceholder(attributes: string): boolean {
  return !HAS_TO.test(attributes) && WORDS_ONLY.test(attributes);
}

/**
 * Returns the value of `to`. It runs up to the next attribute, so `to=Family Work` is never read as
 * `Family`. A value that cannot be parsed is returned unchanged. That matches no destination, so
 * the block goes to no one.
 */
export function addressee(attributes: string): string | undefined {
  if (!HAS_TO.test(attributes)) return undefined;
  const all = [...attributes.matchAll(ATTRIBUTE)];
  const names = all.flatMap(({ 0: whole, 1: key = "", 2: quoted = "", index }, position) => {
    if (key.toLowerCase() !== "to") return [];
    const value = quoted + attributes.slice(index + whole.length, all[position + 1]?.index);
    return [unquoted(value.trim())];
  });
  return names.length > 0 ? [...new Set(names)].join(", ") : attributes.trim();
}

function unquoted(value: string): string {
  return (QUOTED_NAME.exec(value)?.[1] ?? value.replace(NAME_EDGES, "")).trim();
}
