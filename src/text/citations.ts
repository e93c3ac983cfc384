// The marks with which a model cites its sources. Its maker's own app turns them into links. In any
// other chat they are noise.
import { NOUN } from "./mentions.ts";
import { escapeRegExp, holdsAt, type Span } from "./search.ts";

interface CitationForm {
  start: string;
  /** The sources of patterns for what follows the start, and for the mark's end. */
  body: string;
  end: string;
}

/** These stand after a claim, and go with the space before them. */
const MARKS: readonly CitationForm[] = [
  // OpenAI: in private-use characters, the same cut short or with those dropped, and older forms.
  { start: "\ue200", body: "(?!entity)[a-z][^\ue200\ue201\\n]{0,500}", end: "\ue201" },
  { start: "\ue200", body: "[a-z]{1,20}(?:\ue202turn\\d+[a-z]+\\d+){1,40}", end: "" },
  { start: "citeturn", body: "\\d+[a-z]+\\d+(?:turn\\d+[a-z]+\\d+){0,40}", end: "" },
  {
    start: "fileciteturn",
    body: "\\d+[a-z]+\\d+(?:turn\\d+[a-z]+\\d+|L\\d+-L\\d+){0,40}",
    end: "",
  },
  { start: "【", body: "[\\w:./-]{1,100}†[^【】\\n]{1,200}", end: "】" },
  { start: "【turn", body: "\\d+[a-z]+\\d+", end: "】" },
  { start: "[oaicite:", body: "\\d+", end: "\\](?!\\()" },
  { start: ":contentReference[oaicite:", body: "\\d+\\]\\{index=\\d+", end: "\\}" },
  // Gemini, Perplexity and Grok.
  { start: "[cite:", body: "[\\d, -]{1,100}", end: "\\]" },
  { start: "[citation:", body: "[\\d, ]{1,100}", end: "\\](?!\\()" },
  { start: "[web:", body: "\\d+", end: "\\](?!\\()" },
  { start: "[attached_file:", body: "\\d+", end: "\\](?!\\()" },
  { start: "<grok:render", body: "(?:(?!</?grok:)[\\s\\S]){0,500}", end: "</grok:render>" },
  { start: "{render_inline_citation", body: "[^{}\\n]{0,100}", end: "\\}" },
];

/** These stand around words of the reply, which stay. */
const WRAPPERS: readonly CitationForm[] = [
  { start: "[cite_start", body: "", end: "\\]" }, // Gemini
  { start: "<cite index=", body: "[^<>\\n]{1,100}", end: ">" }, // Claude
  { start: "<co:", body: "[\\d, ]{1,100}", end: ">" }, // Cohere
  { start: "</co:", body: "[\\d, :[\\]]{1,100}", end: ">" },
  { start: "\ue200entity\ue202", body: '\\["\\w+", ?', end: '"' }, // OpenAI, before a name
];
/** The ends of two of those wrappers, which are marks only after their starts. */
const WRAPPER_ENDS = [
  "</cite>(?<=<cite index=[^<]{1,2000}</cite>)",
  '"(?<=\ue200entity\ue202\\["\\w+", ?"[^"]{0,200}")[^\ue200\ue201\\n]{0,300}\ue201',
];

const sourceOf = ({ start, body, end }: CitationForm): string => escapeRegExp(start) + body + end;
const CITATION = new RegExp(
  [
    `(?:(?<=\\S) )?(?:${MARKS.map(sourceOf).join("|")})`,
    ...WRAPPERS.map(sourceOf),
    ...WRAPPER_ENDS,
  ].join("|"),
  "g",
);
/** A sentence that speaks of a mark: 'like 【4:0†source】', '"[cite: 3]"' or 'the [web:1] marker'. */
const NAMED_BEFORE = /(?<=(?:\b(?:like|such as|e\.g\.|the)|[:\s]["'“]))/iuy;
const NOUN_NEXT = new RegExp(` (?:${NOUN})`, "iuy");

/** Where each mark starts and ends, in code or not, from left to right. */
export function findCitations(text: string): Span[] {
  return [...text.matchAll(CITATION)].flatMap(({ 0: mark, index: start }) => {
    const end = start + mark.length;
    const isPrintable = !/[\ue200\ue201]|^<\//.test(mark);
    const isNamed = holdsAt(NAMED_BEFORE, text, start) || holdsAt(NOUN_NEXT, text, end);
    const isWrapper = WRAPPERS.some((form) => mark.startsWith(form.start));
    if (isPrintable && !isWrapper && isNamed) return [];
    // The space stays where a word follows the mark directly.
    return [{ start: mark[0] === " " && /\w/.test(text.charAt(end)) ? start + 1 : start, end }];
  });
}

const STARTS = [...MARKS, ...WRAPPERS].map(({ start }) => start).concat("</cite>");
const LONGEST_MARK = 600;
/** Chinese and Japanese put headings in the brackets that one form uses. */
const HEADING = /^【[^】†]*】/;

/** Where the last paragraph of a streaming text may be in a mark. Otherwise, the text's length. */
export function unfinishedCitationAt(text: string): number {
  const from = Math.max(0, text.length - LONGEST_MARK, text.lastIndexOf("\n\n"));
  const tail = text.slice(from);
  // A mark with only letters after it may still grow, and a name's mark ends after the name.
  const finished = findCitations(tail).filter(
    ({ start, end }) => /\W/.test(tail.slice(end)) && !/^\ue200[^\ue201]*$/.test(tail.slice(start)),
  );
  for (let at = 0; at < tail.length; at++) {
    const rest = tail.slice(at);
    const mayStart = STARTS.some((start) => rest.startsWith(start) || start.startsWith(rest));
    if (!mayStart || HEADING.test(rest)) continue;
    if (!finished.some(({ start, end }) => start <= at && at < end)) return from + at;
  }
  return text.length;
}
