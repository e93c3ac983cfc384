// The reply's own sentences, either side of one in which the text was found.
import type { Sentence } from "../read/passage.ts";
import { clausesOf, has, is, sizeOf, type Word } from "../read/words.ts";
import type { Surroundings } from "./asserted.ts";
import { introduces, isFamiliar } from "./lead-in.ts";
import {
  isInText,
  isName,
  isWarning,
  MAX_ASIDE_WORDS,
  objects,
  opens,
  qualifies,
  withoutRemarks,
} from "./signs.ts";

const OFFSETS = [-2, -1, 1, 2];
/** A sentence this short is a greeting or a reaction, and no news: "Hei Anna!", "Not really." */
const FEW_WORDS = 3;
const MAX_TAG_LETTERS = 8;

/** Whether the two sentences before this one, and the two after it, leave its meaning unchanged. */
export function hasQuietNeighbours(sentence: Sentence, around: Surroundings): boolean {
  return OFFSETS.every((offset) => {
    const neighbour = around.reply.sentences[sentence.index + offset];
    if (!neighbour || around.found.has(neighbour)) return true;
    const words = neighbour.words.slice(0, MAX_ASIDE_WORDS).filter((word) => !word.isFiller);
    if (!neighbour.isQuestion && words.every((word) => is(word, "light"))) return true;
    const isSibling = isListed(neighbour) && isListed(sentence);
    // In a list, doubt in another item is about that item and not about ours: "Rain might arrive at
    // noon".
    const isOtherNews = words.length > FEW_WORDS && !has(words, "backReference", "reporting");
    if (around.isLenient && isSibling && isOtherNews) return true;
    if (has(words, "doubt") || dangles(neighbour) || words.every(({ text }) => isWarning(text))) {
      return false;
    }
    if (isParallel(neighbour, words, around)) return true;
    if (offset > 0) return followsOn(neighbour, words, offset === 1, around);
    return offset < -1 || leadsIn(neighbour, words, around);
  });
}

/**
 * A sibling's result in like words: "Hotel Porto has a room", "The coach costs 19 euros". It must
 * have a subject of its own, because the same subject with another figure is a correction.
 */
function isParallel(neighbour: Sentence, words: readonly Word[], around: Surroundings): boolean {
  if (neighbour.isQuestion || around.isResumed) return false;
  const foreign = words.filter((word) => !isInText(word, around.text));
  const isLike = words.length - foreign.length >= Math.max(2, words.length / 3);
  const isPlain = foreign.every(({ cues }) => cues.every((cue) => cue === "common"));
  const hasOwnSubject = foreign.some(isName) || (foreign.length > 1 && foreign[0] === words[0]);
  return isLike && isPlain && hasOwnSubject;
}

function isListed({ line }: Sentence): boolean {
  return line.kind === "item" || line.kind === "row";
}

/**
 * Whether a sentence is a condition with no main clause, such as "If all is well." It then applies
 * to its neighbour.
 */
function dangles({ words, isQuestion }: Sentence): boolean {
  const isCondition =
    opens(words, "condition") && !opens(words, "courtesy") && !opens(words, "remark");
  return !isQuestion && isCondition && clausesOf(words).length === 1;
}

function leadsIn(neighbour: Sentence, words: readonly Word[], around: Surroundings): boolean {
  const { text, isLenient } = around;
  if (introduces(words, text)) return true;
  if (has(words, "reporting", "backReference") && qualifies(words, text)) return false;
  if (has(words, "intent") || has(withoutRemarks(words), "negation")) return false;
  const isGreeting = words.length <= FEW_WORDS && !neighbour.plain.endsWith(".");
  return isLenient || isGreeting || words.some(isFamiliar);
}

function followsOn(
  neighbour: Sentence,
  words: readonly Word[],
  isNext: boolean,
  { text, isLenient }: Surroundings,
): boolean {
  if (neighbour.isQuestion) return !(isNext && asksIfTrue(words));
  // A longer sentence that does not point back at the text is about something else.
  const mayPointBack =
    words.length <= FEW_WORDS || has(words, "backReference", "reporting", "afterthought");
  if (mayPointBack && objects(words)) return false;
  // The text again with one word changed is a correction.
  const foreign = words.filter((word) => !isInText(word, text));
  if (words.length > FEW_WORDS && foreign.length === 1) return false;
  if (!isNext) return true;
  if (has(withoutRemarks(words), "intent")) return false;
  // A following "That was in March" changes what the text means. "That explains it" only comments
  // on it.
  const goesOn = opens(words, "remark") || opens(words, "sequel");
  if (opens(words, "backReference") && !goesOn) return false;
  const isCheerful = neighbour.plain.endsWith("!") || words.some(({ kind }) => kind === "emoji");
  return isLenient || isCheerful || has(words, "courtesy", "remark");
}

/** "Right?" and "Is that so?" turn what came before into a question. An offer does not. */
function asksIfTrue(words: readonly Word[]): boolean {
  if (opens(words, "offer")) return false;
  if (opens(words, "backReference") || has(words, "tag", "negation", "contrast")) return true;
  const letters = words.reduce((sum, { text }) => sum + text.length, 0);
  const isShort = sizeOf(words) <= 2 && (words.length === 1 || letters <= MAX_TAG_LETTERS);
  return isShort && !has(words, "courtesy");
}
