// A table may be passed on as a list, and a list as a table.
import type { Passage, Sentence } from "../read/passage.ts";
import { has, readWords } from "../read/words.ts";
import { type Fact, factsIn, factsOf } from "./facts.ts";
import { type Match, startsIn } from "./locate.ts";

const MAX_ROW_WORDS = 80;
const BARE_NUMBER = /^[\d.,]+$/;

/** Whether a sentence is the row that names a table's columns. */
export function isTableHead(sentence: Sentence): boolean {
  return sentence.line.kind === "row" && sentence.heading?.line.kind !== "row";
}

/**
 * Whether a table has two columns whose rows make sense without its head. "Solo, $9" does, but
 * "api, 3" under "Failed" does not.
 */
export function headsPairs(head: Sentence): boolean {
  const { words } = head;
  return words.length <= MAX_ROW_WORDS && cellsOf(head).length === 2 && !has(words, "good", "bad");
}

/** Finds a row that a reply gives as a list item, or a list item that it gives as a row. */
export function locateRow(facts: readonly Fact[], replies: readonly Passage[]): Match | undefined {
  const sentence = facts[0]?.sentence;
  for (const [reply, passage] of [...replies.entries()].reverse()) {
    for (const position of startsIn(facts.slice(0, 1), passage)) {
      const found = factsOf(passage).all[position]?.sentence;
      if (!sentence || !found) continue;
      if (!spellsOut(found, sentence) && !spellsOut(sentence, found)) continue;
      const pieces = [{ reply, sentence: found, from: 0, to: found.words.length }];
      return { sentence, pieces, start: { reply, position }, end: { reply, position } };
    }
  }
  return undefined;
}

/** Whether the item gives the row's cells in order, each with at most its own column's name. */
function spellsOut(item: Sentence, row: Sentence): boolean {
  const head = row.heading;
  if (item.line.kind === "row" || head?.line.kind !== "row") return false;
  if ([item, row, head].some(({ words }) => words.length > MAX_ROW_WORDS)) return false;
  const names = cellsOf(head);
  const facts = factsIn(item);
  let at = 0;
  const take = (keys: readonly string[]): boolean => {
    const isNext = keys.every((key, offset) => facts[at + offset]?.key === key);
    if (isNext) at += keys.length;
    return isNext;
  };
  const isSpelt = cellsOf(row).every((cell, column) => {
    const name = names[column] ?? [];
    if (take([...name, ...cell])) return true;
    if (!take(cell)) return false;
    // A number needs its column's name, as in "3 seats", with no comma in between. A bare "3" could
    // belong to any column.
    const isNamed = !item.words[facts[at]?.at ?? 0]?.opensClause && take(name);
    return isNamed || column === 0 || !BARE_NUMBER.test(cell.join(""));
  });
  return isSpelt && at === facts.length;
}

function cellsOf(row: Sentence): string[][] {
  const cells = row.plain.replace(/^\||\|$/g, "").split("|");
  return cells.map((cell) => factsIn({ ...row, words: readWords(cell) }).map(({ key }) => key));
}
