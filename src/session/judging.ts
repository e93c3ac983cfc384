// Every session of an isolate shares one thread, so no call may judge wording for long at a stretch.
//
// The rules cannot pause, but they can be run again. A question that is too much to answer on the
// spot gets the answer that delivers, and is put off. `catchUp` then answers such questions in short
// slices, with other calls in between, and the batch is decided again with the real answers.
import { createJudge, type ReadingJudge } from "../judge/index.ts";
import type { Findings, Judge, Telling } from "../judge/judge.ts";

/** Work is counted, not timed. One unit is the reading of one character: about 0.5 µs. */
export const work = {
  /** What one call may do on the spot, in each pass. Nearly every call needs less. */
  onTheSpot: 12_000,
  /** What `catchUp` does between two pauses. */
  slice: 5_000,
  /** What one call may do in all. What is left unjudged is announced or delivered. */
  aCall: 2_000_000,
} as const;

/** Comparing a text with one reply costs this part of reading that text. */
const COMPARISON = 0.25;
/** New answers can lead to new questions. After this many turns, those stay unjudged. */
const CATCH_UPS = 6;

interface Question<Answer> {
  /** With the texts, this identifies the question. */
  name: string;
  /** The text that is judged, and then those that it is compared with. */
  texts: readonly string[];
  among?: readonly Findings[];
  ask(): Answer;
  unjudged: Answer;
}

/** The work that one call has done. */
interface Account {
  spent: number;
}

/** The judging of one batch of calls, through all of its passes. */
export class Judging {
  readonly #judge: ReadingJudge;
  readonly #answers = new Map<string, unknown>();
  readonly #putOff = new Map<string, { question: Question<unknown>; account: Account }>();
  readonly #accounts = new Map<object, Account>();
  readonly #numbers = new Map<string, number>();
  readonly #amongs = new WeakMap<readonly Findings[], number>();
  readonly #skimmed = new Set<number>();
  #catchUps = 0;

  constructor(judge = createJudge()) {
    this.#judge = judge;
  }

  /** Whether the last pass rests on questions that were put off, and so must not be stored. */
  get isBehind(): boolean {
    return this.#putOff.size > 0;
  }

  startPass(): void {
    this.#putOff.clear();
  }

  /** The judge for one pass of one call. */
  judgeFor(call: object): Judge {
    const judge = this.#judge;
    const account = this.#accounts.get(call) ?? { spent: 0 };
    this.#accounts.set(call, account);
    const limit = account.spent + work.onTheSpot;
    const answer = <Answer>(question: Question<Answer>): Answer =>
      this.#answer(question, account, limit);
    const notJudged = { rule: "not-judged", evidence: [] };
    return {
      ...judge,
      covers: (text, replies) =>
        answer({
          name: "covers",
          texts: [text, ...replies],
          ask: () => judge.covers(text, replies),
          unjudged: undefined,
        }),
      told: (result, replies, among) =>
        answer<Telling>({
          name: `told ${replies.map((one) => one.order[0] + (one.followsCompletion ? "+" : ""))}`,
          texts: [result.findings, result.subject, ...replies.map(({ text }) => text)],
          among,
          ask: () => withMissing(judge.told(result, replies, among)),
          unjudged: { ...notJudged, verdict: "unrelated", missing: () => [] },
        }),
      ending: (bare, replies, ...facts) =>
        answer({
          name: `ending ${JSON.stringify([facts, replies.map((one) => ({ ...one, text: "" }))])}`,
          texts: [bare, ...replies.map(({ text }) => text)],
          ask: () => judge.ending(bare, replies, ...facts),
          unjudged: { ...notJudged, isScratchpad: false },
        }),
      hasSubstance: (text, subject) =>
        answer({
          name: "hasSubstance",
          texts: [subject, text],
          ask: () => judge.hasSubstance(text, subject),
          unjudged: false,
        }),
      isErrorReport: (text, result) =>
        answer({
          name: "isErrorReport",
          texts: [text, result.findings, result.subject],
          ask: () => judge.isErrorReport(text, result),
          unjudged: true,
        }),
      reportsFailure: (reply, label) =>
        answer({
          name: "reportsFailure",
          texts: [label, reply],
          ask: () => judge.reportsFailure(reply, label),
          unjudged: false,
        }),
    };
  }

  /** Answers the questions that were put off, as far as their calls may. */
  async catchUp(pause: () => Promise<void>): Promise<void> {
    this.#catchUps += 1;
    let sincePause = Infinity;
    const spend = async (account: Account, units: number): Promise<void> => {
      account.spent += units;
      sincePause += units;
      if (sincePause <= work.slice) return;
      await pause();
      sincePause = units;
    };
    for (const [key, { question, account }] of this.#putOff) {
      if (account.spent + this.#costOf(question) > work.aCall) continue;
      for (const { findings } of this.#toSkim(question)) {
        await spend(account, findings.length);
        this.#judge.skimAhead(findings);
      }
      // The reader forgets all once it is full, so it may lose texts of this very question once.
      for (const text of [...question.texts, ...question.texts]) {
        if (this.#judge.hasRead(text)) continue;
        await spend(account, text.length);
        this.#judge.readAhead(text);
      }
      await spend(account, costOfComparing(question));
      this.#ask(key, question);
    }
    await pause();
  }

  #answer<Answer>(question: Question<Answer>, account: Account, limit: number): Answer {
    const texts = question.texts.map((text) => this.#numberOf(text));
    const key = `${question.name} ${this.#numberOfAmong(question)} ${texts}`;
    if (this.#answers.has(key)) return this.#answers.get(key) as Answer;
    const total = account.spent + this.#costOf(question);
    if (total > work.aCall) return question.unjudged;
    if (total <= limit) {
      account.spent = total;
      return this.#ask(key, question);
    }
    if (this.#catchUps < CATCH_UPS) this.#putOff.set(key, { question, account });
    return question.unjudged;
  }

  #ask<Answer>(key: string, question: Question<Answer>): Answer {
    const answer = question.ask();
    this.#answers.set(key, answer);
    this.#skimmed.add(this.#numberOfAmong(question));
    return answer;
  }

  #costOf(question: Question<unknown>): number {
    let cost = costOfComparing(question);
    for (const text of question.texts) if (!this.#judge.hasRead(text)) cost += text.length;
    for (const { findings } of this.#toSkim(question)) cost += findings.length;
    return cost;
  }

  #toSkim(question: Question<unknown>): readonly Findings[] {
    return this.#skimmed.has(this.#numberOfAmong(question)) ? [] : (question.among ?? []);
  }

  /** Numbers stand for texts in a question's key, which would otherwise be as long as they are. */
  #numberOf(text: string): number {
    const number = this.#numbers.get(text) ?? this.#numbers.size;
    this.#numbers.set(text, number);
    return number;
  }

  #numberOfAmong({ among }: Question<unknown>): number {
    if (!among) return -1;
    const number =
      this.#amongs.get(among) ??
      this.#numberOf(among.map(({ findings }) => this.#numberOf(findings)).join());
    this.#amongs.set(among, number);
    return number;
  }
}

function costOfComparing({ texts: [text = "", ...others] }: Question<unknown>): number {
  return text.length * others.length * COMPARISON;
}

/** Works out what is missing now, while the texts are read, and not in the middle of a pass. */
function withMissing(telling: Telling): Telling {
  const missing = telling.verdict === "unrelated" ? [] : telling.missing();
  return { ...telling, missing: () => missing };
}
