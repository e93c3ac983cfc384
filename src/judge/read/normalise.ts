// Gives markup and typography one spelling, so that "**It’s 5**" and "It's ５" read the same.

const ENTITIES = new Map([
  ["amp", "&"],
  ["lt", "<"],
  ["gt", ">"],
  ["quot", '"'],
  ["apos", "'"],
  ["nbsp", " "],
]);

export type Rewrite = readonly [RegExp, string | ((match: string, ...groups: string[]) => string)];

// In these patterns every repetition is bounded, or stops at the next opener, so that no input
// takes quadratic time.
const TAGS: readonly Rewrite[] = [
  [/\\(?=[_*[\]()~`>#+=|{}.!-])/g, ""],
  [/!?\[([^[\]\n]*)\]\(([^\s()[\]]+)\)/g, (_, label, url) => link(label, url)],
  [/<(https?:[^\s<>|]+)(?:\|([^<>\n]*))?>/g, (_, url, label) => link(label, url)],
  [/<a href="([^"<>]*)">([^<>]*)<\/a>/gi, (_, url, label) => link(label, url)],
  [/<\/?(?:s|del|strike)>/gi, "~~"],
  [/<\/?(?:b|i|u|em|strong|code|pre|span|blockquote|h[1-6])>/gi, ""],
  [/<\/?(?:br ?\/?|p|ul|ol|li)>/gi, " "],
  [/&(?:#(\d{1,5})|#x([\da-f]{1,4})|([a-z]{2,4}));/gi, entity],
];

/** Slack's names for emoji. Those that only decorate are all read as one. */
const SHORTCODES: readonly Rewrite[] = [
  [/:(?:white_check_mark|heavy_check_mark):/g, "✅"],
  [/:warning:/g, "⚠"],
  [/:(?:tada|mag|rocket|sparkles|wave|memo|bulb|eyes|point_right|smile|robot_face):/g, "✨"],
];

const EMPHASIS: readonly Rewrite[] = [
  [/`/g, ""],
  // A star that multiplies or globs is kept; any other is emphasis.
  [/\*(?!(?<= \*) |(?<=[\da-z]\*)[\da-z]|(?<=\(\*)\)|(?<=[ /]\*)\.\w|(?<=\/\*))/gi, ""],
  [/_(?<![\p{L}\p{N}_]_)_*|_(?<!__)_*(?![\p{L}\p{N}_])/gu, ""],
];

const TYPOGRAPHY: readonly Rewrite[] = [
  // Invisible characters go, and so do the marks that writers of Arabic and Hindi may leave out.
  [/[\u00ad\u200b-\u200f\u2060\u0640]|[\ufe0e\ufe0f]|[\u064b-\u0652]|\u093c/g, ""],
  [/\u0901/g, "\u0902"],
  [/[‘’ʼ]/g, "'"],
  [/[“”„«»「」]/g, '"'],
  [/[−‐‑–]/g, "-"],
  [/⁄/g, "/"],
  [/[✓✔☑]/g, "✅"],
  [/[✗✘✖]/g, "❌"],
  [/[⬜🔲◻]/gu, "☐"],
  [/[、،]/g, ","],
  [/【([^【】\n]{1,40})】:?/g, "$1: "],
  // In casual Chinese, Japanese and Korean, a tilde after a closing particle is a full stop.
  [/(?<=[啦哦呀哈ねよ요])~(?!~)/g, "。"],
  [/؟/g, "?"],
  [/ё/g, "е"],
  [/İ/g, "I"],
  [/[أإآ]/g, "ا"],
  [/[٠-٩۰-۹๐-๙]/g, (digit) => `${digit.charCodeAt(0) % 16}`],
  [/[०-९০-৯௦-௯]/g, (digit) => `${(digit.charCodeAt(0) - 6) % 16}`],
];

// Two honorifics that NFKC would spell out at up to 18 times the length.
const LIGATURE = /[\ufdfa\ufdfb]/g;
// NFKC sorts each run of combining marks in quadratic time. Unicode's own remedy (UAX 15,
// "Stream-Safe Text Format") is to put a grapheme joiner after every thirty.
const THIRTY_MARKS = /[\p{M}\uff9e\uff9f]{30}/gu;
// "1 200" is one number, unless other digits stand beside it, as in "12 1 200".
const SPACED_THOUSANDS = /(?<![\d.,:]|\d )[1-9]\d{0,2}(?: \d{3}){1,4}(?! ?\d)/g;
const HAS_TAGS = /[\\[<&]/;
const HAS_EMPHASIS = /[`*_]/;
const HAS_TYPOGRAPHY = /[^\n -~]/;
// NFKC alone would turn 10² into 102, and 1½ into 11/2.
const RAISED = /(?<=\d)(?=[²³¹⁰⁴-⁹¼-¾⅐-⅞])/g;

/** The text without inline markup, in plain typography. Letter case and line ends stay. */
export function normalise(text: string): string {
  const plain = HAS_TYPOGRAPHY.test(text) ? plainTypography(text) : text;
  const untagged = HAS_TAGS.test(plain) ? rewrite(plain, TAGS) : plain;
  const drawn = /:[a-z]/.test(untagged) ? rewrite(untagged, SHORTCODES) : untagged;
  const bare = HAS_EMPHASIS.test(drawn) ? rewrite(drawn, EMPHASIS) : drawn;
  return /\d \d/.test(bare)
    ? bare.replace(SPACED_THOUSANDS, (number) => number.replaceAll(" ", ""))
    : bare;
}

function plainTypography(text: string): string {
  const safe = text.replace(RAISED, "^").replace(LIGATURE, "").replace(THIRTY_MARKS, "$&\u034f");
  return rewrite(safe.normalize("NFKC"), TYPOGRAPHY);
}

export function rewrite(text: string, rewrites: readonly Rewrite[]): string {
  let result = text;
  for (const [pattern, by] of rewrites) {
    // Searching is much cheaper than replacing nothing.
    if (result.search(pattern) === -1) continue;
    // The branches differ only in the overload that they call.
    result = typeof by === "string" ? result.replace(pattern, by) : result.replace(pattern, by);
  }
  return result;
}

function link(label: string | undefined, url: string): string {
  return !label || url.includes(label) ? url : `${label} ${url}`;
}

function entity(match: string, decimal?: string, hex?: string, name = ""): string {
  if (decimal) return String.fromCodePoint(Number(decimal));
  if (hex) return String.fromCodePoint(Number.parseInt(hex, 16));
  return ENTITIES.get(name) ?? match;
}
