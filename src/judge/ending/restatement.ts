// Tells a rewording of the answer, which is scratchpad, from a correction, which is news. The two
// look much alike when the correction has no "sorry" or "actually".
import type { Exchange } from "./exchange.ts";
import { ACTS, type ChatWord, contentOf, isFigure, isName, says, wordsOf } from "./reading.ts";

/**
 * The fewest words that a restatement repeats. One shared word may only name the subject, as in the
 * news "The table is outside".
 */
const REPEATED_WORDS = 2;

/** Whether the text says the answer again, mostly in the answer's words. */
export function restates(exchange: Exchange): boolean {
  const { words } = exchange;
  const added = exchange.added();
  const repeated = contentOf(words) - added;
  const isRecap = says(words, "recap");
  if (repeated < (isRecap || added === 0 ? 1 : REPEATED_WORDS) || added > repeated) return false;
  // "Reported the leak" may reuse the answer's words, but it reports a new action.
  if (says(exchange.fresh(), ...ACTS, "done", "message")) return false;
  return isRecap || !(reverses(exchange) || replacesWord(exchange) || endsOnNewWord(exchange));
}

/**
 * Whether a sentence ends on a word that the answer did not have. The answer's words then only name
 * the subject of the news, as in "The flight to Rome was scrubbed".
 */
function endsOnNewWord(exchange: Exchange): boolean {
  return exchange.anySentence((words) => exchange.added(words.slice(-1)) >= 1);
}

/** Whether the text is negated and the latest answer is not, or the other way round. */
function reverses({ words, answers }: Exchange): boolean {
  if (says(words, "negation")) return !says(wordsOf(answers.latest), "negation");
  return answers.latest.every((sentence) => says(sentence.words, "negation"));
}

/**
 * Whether the text follows the answer for two words and then differs, as "Ben owes 40" does after
 * "Ben owes 25".
 */
function replacesWord(exchange: Exchange): boolean {
  const said = exchange.answers.latest.flatMap(({ words }) => placesOf(words));
  const stems = new Set(wordsOf(exchange.answers.latest).map(({ stem }) => stem));
  const leads = new Set(said.map(({ lead }) => lead));
  const leadsOfFacts = new Set(said.filter(({ word }) => isFact(word)).map(({ lead }) => lead));
  const runs = new Set(said.map(({ lead, word }) => `${lead} ${word.stem}`));
  return exchange.anySentence((words) =>
    placesOf(words).some(({ lead, word }) => {
      if (runs.has(`${lead} ${word.stem}`)) return false;
      // A summary may move ordinary words about. A figure or a name in a new place may now belong
      // to something else, as when two people's amounts are swapped.
      if (isFact(word)) return leadsOfFacts.has(lead);
      return (
        leads.has(lead) &&
        !stems.has(word.stem) &&
        (word === words.at(-1) || contentOf([word]) >= 1)
      );
    }),
  );
}

/** Each word but the first, with the stems of the two words that lead up to it. */
function placesOf(sentence: readonly ChatWord[]): { lead: string; word: ChatWord }[] {
  const words = sentence.filter(({ isFiller }) => !isFiller);
  return words
    .slice(1)
    .map((word, at) => ({ lead: `${words[at - 1]?.stem} ${words[at]?.stem}`, word }));
}

function isFact(word: ChatWord): boolean {
  return isFigure(word) || isName(word);
}
