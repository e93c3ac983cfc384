// The part of `replyonce doctor` that tries the model which the service has as its judge.
import type { Question } from "../../schema/judge.ts";
import type { TrialAnswer } from "../../schema/judge-trial.ts";
import { type JudgeCase, judgeCases } from "./judge-cases.ts";

type Tried = JudgeCase & TrialAnswer;

/** A model that is down would otherwise keep a person waiting for every case's timeout. */
const FAULTS_BEFORE_GIVING_UP = 3;

const withholds = ({ verdict }: Tried): boolean => verdict === "NOT_NEEDED" || verdict === "TOLD";

export async function checkJudge(
  ask: (question: Question) => Promise<TrialAnswer>,
): Promise<{ status: "ok" | "warning" | "failed"; detail: string }> {
  const tried: Tried[] = [];
  // One at a time, since a model on a small machine would time out on several at once.
  for (const one of judgeCases) {
    const { kind, text, replies, subject } = one;
    const answer = await ask({ kind, text, replies, subject });
    if (!answer.hasModel) {
      return { status: "ok", detail: "No model is set, so the built-in rules decide." };
    }
    tried.push({ ...one, ...answer });
    if (tried.length === FAULTS_BEFORE_GIVING_UP && tried.every(({ fault }) => fault)) {
      return { status: "failed", detail: `${answer.fault} The built-in rules decide meanwhile.` };
    }
  }
  const warnings = warningsOn(tried);
  if (warnings.length > 0) return { status: "warning", detail: warnings.join(" ") };
  return { status: "ok", detail: `The model judged all ${tried.length} cases correctly.` };
}

function warningsOn(tried: Tried[]): string[] {
  const owed = tried.filter(({ isOwed }) => isOwed);
  const lost = owed.filter(withholds);
  const repeats = tried.filter(({ isOwed }) => !isOwed);
  const missed = repeats.filter((one) => one.verdict && !withholds(one));
  const faults = tried.flatMap(({ fault }) => fault ?? []);
  const warnings: string[] = [];
  if (lost.length > 0) {
    const names = lost.map(({ name }) => name).join("; ");
    warnings.push(
      `This model would lose replies: it withheld ${lost.length} of ${owed.length} that a user needs (${names}).`,
      "Choose a stronger one, or unset REPLYONCE_JUDGE.",
    );
  }
  if (missed.length > 0) {
    warnings.push(`It let ${missed.length} of ${repeats.length} duplicates through.`);
  }
  if (faults.length > 0) {
    warnings.push(`${faults.length} of ${tried.length} cases got no verdict.`, ...new Set(faults));
  }
  return warnings;
}
