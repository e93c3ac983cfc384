import { addressee, isPlaceholder, MALFORMED, WELL_FORMED } from "./attributes.ts";
import { INBOUND_MESSAGE, VENDOR, XML_FORMS, type XmlForm } from "./forms.ts";
import { holdsAt, matchAt } from "./search.ts";
import type { Tag } from "./tags.ts";

export interface TagOptions {
  /** False where the host has no `<message>` protocol, so that those tags are plain text. */
  messageTags: boolean;
  /** Names of further tags whose sections are hidden, in any letter case. */
  hiddenTags?: readonly string[] | undefined;
}

/** Any XML tag. Only one that is markup has a `tag`. */
interface Element extends Pick<Tag, "role" | "start" | "end"> {
  spelling: string;
  tag: Tag | undefined;
  isEveryday: boolean;
}

type FormLookup = (spelling: string) => XmlForm | undefined;

/** A "<" and a name. DeepSeek's DSML has a token before the name, as in `<｜DSML｜invoke>`. */
const HEAD = /< ?(\/ ?)?(?:(?:[|｜] ?){1,2}DSML(?: ?[|｜]){1,2} ?)?([\p{L}_][\p{L}\p{N}_:.-]*)/gu;
const PLAIN_ATTRIBUTES = /(?:[\s/][^<>]*)?>/y;
/** The start of a tag or of a `<|token|>`, at the end of a text. */
const HEAD_SO_FAR = /< ?(?:\/ ?)?(?:[\p{L}_][\p{L}\p{N}_:.-]*|[|｜][\w▁:/|｜ ]{0,60})?$/u;
/** A form's `onlyIf` may ask about the tag after it, as that of `<messages>` does. */
const NO_NEXT_TAG_YET = />\s*(?:<[^<>]*)?$/y;
/** Code outside backticks, such as `List<Thought>`. Models write their own tags in one letter case. */
const TYPE_ARGUMENT = /(?<=\w)<[A-Z][a-z]/y;

const BUILT_IN = new Map(XML_FORMS.flatMap((form) => form.spellings.map((s) => [s, form])));
const BLOCK: XmlForm = { kind: "block", spellings: ["message"], isEveryday: true };
const HOSTS_OWN: XmlForm = { kind: "reasoning", spellings: [] };

/** The XML tags that are markup, in code or not, from left to right. */
export function findXmlTags(text: string, options: TagOptions): Tag[] {
  if (!text.includes("<")) return [];
  const elements = readElements(text, lookupFor(options));
  dropDocumentData(text, elements);
  return elements.flatMap((element) => element.tag ?? []);
}

/**
 * Returns the start of the first tag whose name or attributes could still change with more text, or
 * else the text's length.
 */
export function unfinishedXmlAt(text: string, options: TagOptions): number {
  const formOf = lookupFor(options);
  for (const { 0: head, 2: spelling = "", index } of text.matchAll(HEAD)) {
    const form = formOf(spelling.toLowerCase());
    if (!form) continue;
    const end = index + head.length;
    if (/[\s=/,;]/.test(text.charAt(end)) && !holdsAt(WELL_FORMED, text, end)) return index;
    if (form.onlyIf && holdsAt(NO_NEXT_TAG_YET, text, end)) return index;
  }
  return HEAD_SO_FAR.exec(text)?.index ?? text.length;
}

function lookupFor({ messageTags, hiddenTags = [] }: TagOptions): FormLookup {
  const hostsOwn = new Set(hiddenTags.map((name) => name.toLowerCase()));
  return (spelling) => {
    if (spelling === "message" && messageTags) return BLOCK;
    const form = BUILT_IN.get(spelling.replace(VENDOR, ""));
    if (hostsOwn.has(spelling)) return form?.name ? { ...form, isEveryday: false } : HOSTS_OWN;
    if (form) return form;
    // A prefix that we do not know is a vendor's on <acme:think>, and a namespace on <bpel:invoke>.
    const unprefixed = BUILT_IN.get(localName(spelling));
    return unprefixed?.isEveryday || unprefixed?.onlyIf ? undefined : unprefixed;
  };
}

function localName(spelling: string): string {
  return spelling.replace(VENDOR, "").replace(/^[^:]*:/, "");
}

function readElements(text: string, formOf: FormLookup): Element[] {
  const elements: Element[] = [];
  // How many ordinary openers of each spelling are unclosed. Their closers are ordinary too.
  const ordinary = new Map<string, number>();
  for (const { 0: head, 1: slash, 2: written = "", index: start } of text.matchAll(HEAD)) {
    if (start < (elements.at(-1)?.end ?? 0)) continue;
    const spelling = written.toLowerCase();
    const form = formOf(spelling);
    const nameEnd = start + head.length;
    const rest = form
      ? (matchAt(WELL_FORMED, text, nameEnd) ?? matchAt(MALFORMED, text, nameEnd))
      : matchAt(PLAIN_ATTRIBUTES, text, nameEnd);
    if (rest === undefined) continue;

    const role = slash ? "closer" : rest.endsWith("/>") ? "lone" : "opener";
    const place = { role, start, end: nameEnd + rest.length } as const;
    const unclosed = ordinary.get(spelling) ?? 0;
    const isMarkup = slash ? unclosed === 0 : !form?.onlyIf || holdsAt(form.onlyIf, text, start);
    if (!isMarkup && role !== "lone") ordinary.set(spelling, unclosed + (slash ? -1 : 1));
    const tag = form && isMarkup ? toTag(form, spelling, place, rest) : undefined;
    const isEveryday = form?.isEveryday === true && !tag?.to;
    if (tag && isEveryday && holdsAt(TYPE_ARGUMENT, text, start)) tag.needsPartner = true;
    elements.push({ role, start, end: place.end, spelling, tag, isEveryday });
  }
  return elements;
}

function toTag(
  form: XmlForm,
  spelling: string,
  place: Pick<Tag, "role" | "start" | "end">,
  rest: string,
): Tag | undefined {
  const attributes = rest.replace(/\/?>$/, "");
  const name = form.name ?? (form === HOSTS_OWN ? spelling : localName(spelling));
  const tag = { ...place, kind: form.kind, name, needsPartner: isPlaceholder(attributes) };
  if (form.kind === "marker") return { ...tag, role: "lone" };
  // A lone </channel> is more likely part of an RSS feed than the end of a host's context.
  if (form.kind === "context" && form.onlyIf && place.role === "closer") tag.needsPartner = true;
  if (form.kind !== "block") return tag;
  if (tag.needsPartner) return undefined;
  if (place.role !== "opener") return tag;
  const to = addressee(attributes);
  // A model may also write its own reply in the inbound format, so hiding that is a guess.
  const isEcho = to === undefined && INBOUND_MESSAGE.test(attributes);
  return isEcho ? { ...tag, kind: "context", isGuess: true } : { ...tag, to };
}

/**
 * In `<server><internal>true</internal></server>`, the user is being shown XML. So a tag with an
 * everyday name is not markup inside an ordinary element that holds only elements.
 */
function dropDocumentData(text: string, elements: Element[]): void {
  let open: Element[] = [];
  const everyday: Element[] = [];
  for (const [index, element] of elements.entries()) {
    const previous = elements[index - 1];
    const followsText = text.slice(previous?.end, element.start).trim() !== "";
    const endsLeaf = element.role === "closer" && open.at(-1) === previous;
    if (followsText && !endsLeaf) open = [];

    if (element.isEveryday) everyday.push(element);
    if (element.role === "opener") open.push(element);
    if (element.role !== "closer") continue;
    const opener = open.pop();
    if (opener?.spelling !== element.spelling) open = [];
    else if (!opener.tag) {
      while ((everyday.at(-1)?.start ?? -1) > opener.start) {
        const data = everyday.pop();
        if (data) data.tag = undefined;
      }
    }
  }
}
