// A rewording of the answer looks much like a correction that is not marked as one.
import type { Exchange } from "./exchange.ts";
import { ACTS, type ChatWord, contentOf, isFigure, isName, says, wordsOf } from "./reading.ts";

/** Fewer repeated words only name a subject, as news does too: "The table is outside". */
const REPEATED_WORDS = 2;

/** Whether the text says the answer again, mostly in the answer's words. */
export function restates(exchange: Exchange): boolean {
  const { words } = exchange;
  const added = exchange.added();
  const repeated = contentOf(words) - added;
  const isRecap = says(words, "recap");
  if (repeated < (isRecap || added === 0 ? 1 : REPEATED_WORDS) || added > repeated) return false;
  // "Reported the leak" is made of the answer's words, but tells of an act.
  if (says(exchange.fresh(), ...ACTS, "done")) return false;
  return isRecap || !(reverses(exchange) || replacesWord(exchange));
}

/** One of the two denies something, and the other does not. */
function reverses({ words, answers }: Exchange): boolean {
  if (says(words, "negation")) return !says(wordsOf(answers.latest), "negation");
  return answers.latest.every((sentence) => says(sentence.words, "negation"));
}

/** The answer has the same two words, and goes on differently: "Ben owes 40" for "Ben owes 25". */
function replacesWord(exchange: Exchange): boolean {
  const said = exchange.answers.latest.flatMap(({ words }) => placesOf(words));
  const stems = new Set(wordsOf(exchange.answers.latest).map(({ stem }) => stem));
  const leads = new Set(said.map(({ lead }) => lead));
  const leadsOfFacts = new Set(said.filter(({ word }) => isFact(word)).map(({ lead }) => lead));
  const runs = new Set(said.map(({ lead, word }) => `${lead} ${word.stem}`));
  return exchange.anySentence((words) =>
    placesOf(words).some(({ lead, word }) => {
      if (runs.has(`${lead} ${word.stem}`)) return false;
      // Ordinary words move about in a summary, but a figure or a name that moves has changed owner.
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
