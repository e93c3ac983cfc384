// Scores the rules with a model as judge, beside the built-in rules on the same cases.
import { askModel } from "../../src/model/model.ts";
import { kinds } from "./score.ts";

/** At most `count` cases, spread evenly over the file. */
export function sampleOf(cases, count = cases.length) {
  const size = Math.min(count, cases.length);
  return Array.from({ length: size }, (_, n) => cases[Math.floor((n * cases.length) / size)]);
}

/** As `score`. `outcomes` counts the model's verdicts and faults. */
export async function scoreWithModel(kind, cases, model) {
  const { isOwed, isSuppressed, rules } = kinds[kind];
  const outcomes = {};

  /** Plays the case again until the rules lack no verdict, as the service does. */
  async function decide(one, verdicts = new Map()) {
    const questions = new Map();
    const decided = isSuppressed(one, rules[0], { verdicts, questions });
    for (const [key, question] of questions) {
      const { verdict = null, fault } = await askModel(model, question);
      verdicts.set(key, verdict);
      outcomes[verdict ?? fault] = (outcomes[verdict ?? fault] ?? 0) + 1;
    }
    return questions.size > 0 ? decide(one, verdicts) : decided;
  }

  const suppressed = [];
  for (const one of cases) if (await decide(one)) suppressed.push(one);
  const isDuplicate = (one) => !isOwed(one);
  return {
    owed: cases.filter(isOwed),
    lost: suppressed.filter(isOwed),
    duplicates: cases.filter(isDuplicate),
    stopped: suppressed.filter(isDuplicate),
    outcomes,
  };
}
