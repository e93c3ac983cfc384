// Inline markup, such as bold text or a link. A cut inside it leaves stray marks in both parts, and
// some platforms refuse a message that has them.
import { blankOut, escapeRegExp, firstWhere, type Span } from "./search.ts";

/** A span lies within one paragraph. It stops at its own next mark, so the search stays linear. */
const until = (stop: string): string => `(?:(?!${stop}|\\n\\s*\\n)[\\s\\S])+`;

function between(marks: string): string {
  const mark = escapeRegExp(marks);
  if (marks.length > 1) return `${mark}(?!\\s)${until(mark)}(?<!\\s)${mark}`;
  // A single mark inside a word is no emphasis, and a doubled one belongs to another span.
  const body = `(?:(?!${mark}|\\n\\s*\\n)[\\s\\S]|${mark}${mark})+`;
  return `(?<![\\w${marks}])${mark}(?![\\s${marks}])${body}(?<!\\s)${mark}(?![\\w${marks}])`;
}

const HTML_NAMES = "a b i u s em strong code del ins strike span tg-spoiler".split(" ");
const CODE = new RegExp(`(?<!\`)\`\`${until("``")}\`\`|\`${until("`")}\``, "g");
const OTHERS = [
  ...["**", "__", "~~", "||", "*", "_", "~"].map(between),
  "!?\\[(?:[^[\\]]|\\[[^[\\]]*\\])*\\]\\((?:[^()\\n]|\\([^()\\n]*\\))*\\)",
  // Slack's links and mentions, and any one tag of HTML.
  "<[^\\s<>][^<>\\n]*>",
  "https?://[!-~]+",
  ...HTML_NAMES.map((name) => `<${name}(?: [^<>]*)?>${until(`</?${name}[ >]`)}</${name}>`),
].map((source) => new RegExp(source, "g"));

/** The span that a cut at this place would divide. */
export type SpanAt = (position: number) => Span | undefined;

/** Finds the spans outside the fences that are no longer than `maxLength`. */
export function spanFinder(text: string, fences: readonly Span[], maxLength: number): SpanAt {
  const prose = blankOut(text, fences, "\n");
  const withoutCode = prose.replace(CODE, (code) => "x".repeat(code.length));
  const found = [prose.matchAll(CODE), ...OTHERS.map((pattern) => withoutCode.matchAll(pattern))]
    .flatMap((matches) => [...matches])
    .filter(({ 0: whole }) => whole.length <= maxLength)
    .map(({ 0: whole, index }) => ({ start: index, end: index + whole.length }))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  // Keeping an outer span whole keeps those inside it whole too.
  const outer: Span[] = [];
  for (const span of found) if (span.end > (outer.at(-1)?.end ?? 0)) outer.push(span);
  return (position) => {
    const span = firstWhere(outer, ({ end }) => end > position);
    return span && span.start < position ? span : undefined;
  };
}
