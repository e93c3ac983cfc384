import { covers } from "./covers/covers.ts";
import { factsOf } from "./covers/facts.ts";
import { changesCase } from "./covers/letter-case.ts";
import { isAnswer } from "./ending/answer.ts";
import { ending } from "./ending/ending.ts";
import { hasSubstance, saysNothingIsNew } from "./ending/substance.ts";
import { givesVerdict } from "./ending/verdict.ts";
import type { Findings, Judge } from "./judge.ts";
import { createReader } from "./reader.ts";
import { isAgainst } from "./told/against.ts";
import { MAX_COMPARED_CHARACTERS } from "./told/clauses.ts";
import { isErrorReport } from "./told/error-report.ts";
import { failuresIn } from "./told/failure.ts";
import { countOwners, ownableIn } from "./told/marks.ts";
import { missingFrom } from "./told/missing.ts";
import { statementsOf } from "./told/substance.ts";
import { told } from "./told/told.ts";
import { sharesWindow } from "./window.ts";
import { bareWords, sameWording } from "./wording.ts";

/** A judge that can read a question's texts one at a time, ahead of the question. */
export interface ReadingJudge extends Judge {
  hasRead(text: string): boolean;
  readAhead(text: string): void;
  /** For the findings in `among`, of which only the words are kept. */
  skimAhead(findings: string): void;
}

/** The service's judge, for one batch of calls. */
export function createJudge(): ReadingJudge {
  const { passageOf, repliesOf, hasRead } = createReader();
  const wordsOf = remembering(bareWords);
  const ownableOf = remembering((findings: string) => ownableIn(findings, passageOf));
  const ownersOf = remembering((among: readonly Findings[]) =>
    countOwners(among.map(({ findings }) => ownableOf(findings))),
  );
  const coveredBy: Judge["covers"] = (text, replies) => {
    const [passage, said] = [passageOf(text), repliesOf(replies)];
    const ruling = covers(passage, said);
    const holders = said.filter((_, index) => ruling?.evidence.includes(index));
    return ruling && !changesCase(passage, holders) ? ruling : undefined;
  };
  // Callers keep this closure for each result, so it captures the texts and not their much larger
  // passages.
  const missingOf = (findings: string, tellers: readonly string[]) => (): string[] =>
    missingFrom(passageOf(findings), repliesOf(tellers));
  const mentions: Judge["mentions"] = (reply, label) =>
    wordsOf(label).trim() !== "" && wordsOf(reply).includes(wordsOf(label));
  return {
    hasRead,
    readAhead(text) {
      const passage = passageOf(text);
      factsOf(passage);
      statementsOf(passage);
    },
    skimAhead: ownableOf,
    covers: coveredBy,
    told({ findings, subject }, replies, among = []) {
      const passages = repliesOf(replies.map(({ text }) => text));
      const said = replies.map((reply, at) => ({
        ...reply,
        passage: passages[at] ?? passageOf(""),
      }));
      const owners = among.length > 1 ? ownersOf(among) : undefined;
      const task = passageOf(subject.slice(0, MAX_COMPARED_CHARACTERS));
      const telling = told(passageOf(findings), task, said, owners);
      const tellers = telling.evidence.flatMap((index) => replies[index]?.text ?? []);
      return {
        ...telling,
        missing: telling.verdict === "covered" ? nothing : missingOf(findings, tellers),
      };
    },
    ending: (bare, replies, sendWasLast) =>
      ending(bare, replies, sendWasLast, { read: passageOf, covers: coveredBy }),
    isAnswer: (reply) => isAnswer(reply, passageOf),
    hasSubstance: (text, subject) => hasSubstance(text, subject, passageOf),
    givesVerdict: (text, subject) => givesVerdict(text, subject, passageOf),
    isErrorReport: (text, { findings, subject }) =>
      isErrorReport(
        passageOf(text),
        passageOf(findings),
        passageOf(subject.slice(0, MAX_COMPARED_CHARACTERS)),
      ),
    saysNothingIsNew: (text) => saysNothingIsNew(text, passageOf),
    isAgainst: (later, text) => isAgainst(passageOf(later), passageOf(text)),
    mentions,
    reportsFailure: (reply, label) =>
      failuresIn(passageOf(reply)).some(({ plain }) => mentions(plain, label)),
    sameWording,
    sharesWindow,
  };
}

function nothing(): string[] {
  return [];
}

function remembering<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}
