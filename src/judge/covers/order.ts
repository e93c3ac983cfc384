// A reply may move a text's sentences about, as long as each still means what it did.
import type { Sentence } from "../read/passage.ts";
import { has } from "../read/words.ts";
import { labelLength, MAX_ASIDE_WORDS, opens } from "./signs.ts";

/**
 * The most pairs of adjacent sentences that a reply may separate. Moving one sentence separates two
 * pairs at most. Swapping two values separates three, and changes the meaning.
 */
const MAX_PARTED = 2;
const MAX_NAME_WORDS = 2;

/** Whether the sentences that were `written` say the same in the order in which they are `told`. */
export function keepsMeaning(written: readonly Sentence[], told: readonly Sentence[]): boolean {
  const toldAfter = new Map(told.map((sentence, at) => [sentence, told[at - 1]]));
  const parted = written.filter((one, at) => at > 0 && toldAfter.get(one) !== written[at - 1]);
  if (parted.length === 0) return true;
  return (
    told.every((sentence, at) => staysUnderHeading(sentence, told[at - 1], toldAfter)) &&
    !parted.some((one) => leansOnPrevious(one) || isRanked(one)) &&
    parted.filter((one) => one.line.kind === "prose" && !labelLength(one)).length <= MAX_PARTED
  );
}

function staysUnderHeading(
  { heading }: Sentence,
  before: Sentence | undefined,
  told: ReadonlyMap<Sentence, unknown>,
): boolean {
  if (!heading || !told.has(heading)) return true;
  let above = before;
  while (above && above !== heading) above = above.heading;
  return above === heading;
}

/**
 * Whether a sentence depends on the one before it, and so cannot be moved: a later step, a line of
 * code, the rest of a list item, or one that points back, as "It is down" does.
 */
function leansOnPrevious(sentence: Sentence): boolean {
  const { line, opensLine, plain, words } = sentence;
  if (line.kind === "code" || (line.ordinal ?? 0) > 1) return true;
  if (line.kind !== "prose") return !opensLine;
  return (!labelLength(sentence) && /^\p{Ll}/u.test(plain)) || opens(words, "backReference");
}

/**
 * Whether a sentence is an item of a ranking. A bare name in a list counts, since its position may
 * be all that is said of it.
 */
function isRanked(sentence: Sentence): boolean {
  const { line, words, heading } = sentence;
  if (heading && has(heading.words.slice(0, MAX_ASIDE_WORDS), "ranking")) return true;
  const isBare = words.length <= MAX_NAME_WORDS && words.every(({ kind }) => kind !== "number");
  return line.kind === "item" && isBare && !labelLength(sentence);
}
