// Near misses: a reply that shares a result's words, but has another figure, name or verdict.
import type { Sentence } from "../read/passage.ts";
import { has, is, type Word } from "../read/words.ts";
import { type Clause, signOf } from "./clauses.ts";
import type { Substance } from "./substance.ts";
import { isRounding, type Term } from "./terms.ts";

/** The findings, what one reply states, and the run's task and label. */
export type Comparison = Readonly<Record<"findings" | "reply" | "subject", Substance>>;

/**
 * From the surest to the least sure:
 * - `figure`: the same words with another number.
 * - `firm`: the same words with another name, or with the opposite stance.
 * - `plain`: like words with either. Long reports have a few of these by chance.
 * - `loose`: it may be only a turn of phrase.
 */
type Conflict = "figure" | "firm" | "plain" | "loose";

/** Two clauses are about the same thing where they share this part of their terms. */
const ALIKE = 0.5;
const MAX_SENTENCE_WORDS = 100;
const MAX_CHANGED = 2;
const MIN_KEPT = 4;
const NEGATING_PREFIX = /^(?:un|in|im|dis|non|nie|не)(.{4,})/;

/** Compares each clause of the reply that has one of the shared terms with the nearest one of the findings. */
export function countConflicts(
  texts: Comparison,
  terms: readonly Term[],
): Record<Conflict, number> {
  const conflicts = { figure: 0, firm: 0, plain: 0, loose: 0 };
  for (const told of new Set(
    terms.flatMap(({ key }) => texts.reply.terms.get(key)?.clauses ?? []),
  )) {
    // A sentence that the findings have word for word conflicts with nothing in them.
    if (texts.findings.sentences.has(told.sentence.plain)) continue;
    const [written, shared] = nearest(told, texts.findings);
    if (!written) continue;
    const isAltered =
      !texts.reply.sentences.has(written.sentence.plain) &&
      isAlteredCopy(told.sentence, written.sentence);
    const conflict =
      closeConflict(told, written, shared) ??
      (isAltered ? "plain" : conflictBetween(told, written, shared, texts));
    if (conflict) conflicts[conflict] += 1;
  }
  return conflicts;
}

/** The clause that shares the most terms with this one, and how many. A tie goes to one that agrees. */
function nearest(clause: Clause, among: Substance): [Clause | undefined, number] {
  const counts = new Map<Clause, number>();
  let best: Clause | undefined;
  let most = 0;
  for (const term of clause.terms) {
    for (const other of among.terms.get(term.key)?.clauses ?? []) {
      const count = (counts.get(other) ?? 0) + 1;
      counts.set(other, count);
      if (count < most || (count === most && best && !opposes(clause, best))) continue;
      [best, most] = [other, count];
    }
  }
  return [best, most];
}

/** Where two clauses differ in at most one term, a changed value shows even if it was swapped. */
function closeConflict(told: Clause, written: Clause, shared: number): Conflict | undefined {
  if (shared < Math.max(2, told.terms.length - 1, written.terms.length - 1)) return undefined;
  const [added, lost] = [onlyIn(told, written), onlyIn(written, told)];
  if (added?.kind === "number" && lost?.kind === "number" && !isRounding(added, lost))
    return "figure";
  const isRenamed = added?.kind === "name" && lost?.kind === "name";
  return isRenamed || opposes(told, written) ? "firm" : undefined;
}

function onlyIn({ terms }: Clause, other: Clause): Term | undefined {
  return terms.find(({ key }) => !other.terms.some((term) => term.key === key));
}

function conflictBetween(
  told: Clause,
  written: Clause,
  shared: number,
  texts: Comparison,
): Conflict | undefined {
  const shorter = Math.min(told.terms.length, written.terms.length);
  const longer = Math.max(told.terms.length, written.terms.length);
  const rival = replacedValue(told, written, texts);
  const isRival = rival !== undefined;
  if (isRival && shared + 1 >= longer * ALIKE)
    return rival.kind === "number" && shared > 1 ? "figure" : "plain";
  // A close copy of bad news that leaves the bad news out says the opposite, in words that we lack.
  const isHeadline = written === texts.findings.clauses[0];
  const hidesBadNews = isHeadline && signOf(written) < 0 && !texts.reply.hasBadNews;
  if (hidesBadNews && shared > Math.max(2, longer * ALIKE)) return "plain";
  if (shared < shorter * ALIKE || !opposes(told, written)) return isRival ? "loose" : undefined;
  const isDenied = told.negations !== written.negations && shared > Math.max(1, longer * ALIKE);
  if (isDenied || told.verdict * written.verdict < 0 || told.trend * written.trend < 0) {
    return "plain";
  }
  return isHeadline || isRival ? "loose" : undefined;
}

function opposes(a: Clause, b: Clause): boolean {
  // "It does not run without a key" denies "It runs without a key", though both have a negation.
  const isDeniedAgain = a.negations * b.negations > 0 && a.negations !== b.negations;
  if (a.trend * b.trend < 0 || (isDeniedAgain && a.verdict === b.verdict)) return true;
  // "It failed" may well summarise "it ran out of memory", which has no listed word.
  if ((a.verdict < 0 && isNeutral(b)) || (b.verdict < 0 && isNeutral(a))) return false;
  return signOf(a) !== signOf(b);
}

function isNeutral({ verdict, negations }: Clause): boolean {
  return verdict === 0 && negations === 0;
}

/** A number or name of the findings in whose place the reply has one of its own. */
function replacedValue(told: Clause, written: Clause, texts: Comparison): Term | undefined {
  const { findings, reply, subject } = texts;
  return written.terms.find((lost, place) => {
    const isSubject = subject.terms.has(lost.key);
    const isValue = isSubject || lost.kind === "number" || lost.kind === "name";
    if (!isValue || reply.terms.has(lost.key)) return false;
    return told.terms.some((added, at) => {
      if (findings.terms.has(added.key) || subject.terms.has(added.key)) return false;
      const sides = [-1, 1].map((by) => compare(told.terms[at + by], written.terms[place + by]));
      if (!sides.includes("same")) return false;
      const isBetween = !sides.includes("other");
      if (added.kind !== lost.kind) return isSubject && isBetween && added.kind !== "number";
      if (added.kind !== "number") return isBetween || (isSubject && added.kind === "name");
      const isRounded = [lost, ...findings.figures].some((exact) => isRounding(added, exact));
      return !isRounded && (isBetween || added.key !== "1");
    });
  });
}

function compare(a: Term | undefined, b: Term | undefined): "same" | "alike" | "other" {
  if (a?.key === b?.key) return a ? "same" : "alike";
  return a?.kind === "number" && b?.kind === "number" ? "alike" : "other";
}

/** Whether a sentence is another with a word or two changed. This needs no list of opposites. */
function isAlteredCopy(told: Sentence, written: Sentence): boolean {
  if (Math.max(told.words.length, written.words.length) > MAX_SENTENCE_WORDS) return false;
  const [a = [], b = []] = [told, written].map(({ words }) => words.filter((one) => !one.isFiller));
  if (negatesWordOf(a, b) || negatesWordOf(b, a)) return true;
  const [added, lost] = differences(a, b);
  const changed = Math.max(added.length, lost.length);
  const isTerse = written.words.some((word) => word.followsLabel || word.kind === "emoji");
  if (changed > MAX_CHANGED || b.length - changed < (isTerse ? 1 : MIN_KEPT)) return false;
  if (has(added, "negation") !== has(lost, "negation")) return true;
  return [added, lost].every((words) => words.some((word) => !is(word, "common")));
}

/** Whether one has "unsafe" or "непригодна" after the word that the other has "safe" after. */
function negatesWordOf(words: readonly Word[], others: readonly Word[]): boolean {
  return words.some(({ text }, at) => {
    const root = NEGATING_PREFIX.exec(text)?.[1];
    const place = root ? others.findIndex((other) => other.text === root) : -1;
    return place > 0 && others[place - 1]?.text === words[at - 1]?.text;
  });
}

/** The words that each has in place of the other's. */
function differences(a: readonly Word[], b: readonly Word[]): [Word[], Word[]] {
  const differs = (at: number): boolean => a.at(at)?.text !== b.at(at)?.text;
  if (a.length === b.length)
    return [a.filter((_, at) => differs(at)), b.filter((_, at) => differs(at))];
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && !differs(start)) start += 1;
  let end = 0;
  while (start + end < shorter && !differs(-1 - end)) end += 1;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}
