import { LITERAL_FORMS } from "./forms.ts";
import { escapeRegExp } from "./search.ts";
import type { Tag } from "./tags.ts";

type Meaning = Omit<Tag, "start" | "end">;

/** DeepSeek writes "｜" and "▁", which some servers turn into "|" and "_", or pad with spaces. */
function normalise(spelling: string): string {
  return spelling.replace(/ ?[|｜] ?/g, "|").replaceAll("▁", "_");
}

const MEANINGS = new Map<string, Meaning>();
for (const { openers = [], closers = [], markers = [], name = "", ...form } of LITERAL_FORMS) {
  // The colon at the start keeps these names apart from those of XML tags.
  const shared = { ...form, name: name === "think" ? name : `:${name}` };
  for (const opener of openers) MEANINGS.set(opener, { ...shared, role: "opener" });
  for (const closer of closers) MEANINGS.set(closer, { ...shared, role: "closer" });
  for (const marker of markers) MEANINGS.set(marker, { ...shared, role: "lone" });
}

const SPELLINGS = [...MEANINGS.keys()].sort((a, b) => b.length - a.length);
const LONGEST = 2 * (SPELLINGS[0]?.length ?? 0);
const BAR = " ?[|｜] ?";
const OTHER_TOKEN = `<${BAR}/?[A-Za-z][\\w▁]{1,40}${BAR}>`;
const OTHER_MEANING: Meaning = { kind: "marker", name: ":", role: "lone" };
const PATTERNS = SPELLINGS.map((spelling) =>
  escapeRegExp(spelling).replaceAll("\\|", BAR).replaceAll("_", "[_▁]"),
);
const LITERAL = new RegExp([...PATTERNS, OTHER_TOKEN].join("|"), "g");

/** The tags that are not XML, such as `<|im_end|>` and `[THINK]`, from left to right. */
export function findLiterals(text: string): Tag[] {
  return [...text.matchAll(LITERAL)].map(({ 0: spelling, index }) => ({
    ...(MEANINGS.get(normalise(spelling)) ?? OTHER_MEANING),
    start: index,
    end: index + spelling.length,
  }));
}

/** Where the end of a text starts a spelling that it has not finished. Otherwise, its length. */
export function unfinishedLiteralAt(text: string): number {
  for (let start = Math.max(0, text.length - LONGEST); start < text.length; start++) {
    const tail = normalise(text.slice(start).replace(/< $/, "<"));
    if (SPELLINGS.some((spelling) => spelling !== tail && spelling.startsWith(tail))) return start;
  }
  return text.length;
}
