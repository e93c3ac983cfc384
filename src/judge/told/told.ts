// How much of a result the replies tell. The first rule that holds gives the answer.
import { covers, isBoilerplate } from "../covers/covers.ts";
import { factsOf } from "../covers/facts.ts";
import { locate } from "../covers/locate.ts";
import type { OrderedText, Telling } from "../judge.ts";
import type { Passage } from "../read/passage.ts";
import type { RuleName } from "../rule-names.ts";
import { findGist } from "./gist.ts";
import { hasMark, ownMarks } from "./marks.ts";
import { findReport } from "./report.ts";
import { type Substance, sharedKeys, statementsOf, substanceOf } from "./substance.ts";

export interface Reply extends Omit<OrderedText, "text"> {
  readonly passage: Passage;
}

type Finding = Omit<Telling, "missing"> & { rule: RuleName };

/** Findings of more characters than this may be summarised. */
const LONG = 600;
/** The scores from which a report counts. docs/judgement.md says how they were chosen. */
const SCORES = { summarised: 0.8, summarisedWithoutSubject: 1.3, afterEnd: 0.2, unordered: 0.5 };
/** Replies from before the end count only if they hold this part of the findings' pairs. */
const NEARLY = 0.5;

/** `owners` is `countOwners` of the round's results, where it handles several. */
export function told(
  findings: Passage,
  subject: Passage,
  replies: readonly Reply[],
  owners?: ReadonlyMap<string, number>,
): Telling {
  const copy = covers(findings, passagesOf(replies));
  if (copy) return { verdict: "covered", ...copy, missing: () => [] };
  const finding = findTelling(findings, substanceOf(subject), replies, owners);
  const tellers = finding.evidence.flatMap((index) => replies[index]?.passage ?? []);
  return { ...finding, missing: () => missingFrom(findings, tellers) };
}

function findTelling(
  passage: Passage,
  subject: Substance,
  replies: readonly Reply[],
  owners?: ReadonlyMap<string, number>,
): Finding {
  const findings = substanceOf(passage);
  const answer = (
    verdict: Finding["verdict"],
    rule: RuleName,
    among: readonly Reply[],
    found: readonly number[],
  ): Finding => {
    const tellers = new Set(found.map((index) => among[index]));
    return { verdict, rule, evidence: replies.flatMap((one, at) => (tellers.has(one) ? at : [])) };
  };
  const later = replies.filter(({ order }) => order !== "before");
  if (passage.text.length > LONG) {
    const after = later.filter((one) => one.order === "after" || one.followsCompletion);
    const { score, evidence, isDoubtful } = findReport(findings, subject, passagesOf(after));
    const isTimed = after.every(({ order }) => order === "after");
    const needed = subject.weight > 0 ? SCORES.summarised : SCORES.summarisedWithoutSubject;
    if (score >= needed && isTimed && !isDoubtful && !passage.isCut) {
      return answer("summarised", "summarised-after-end", after, evidence);
    }
    if (score >= SCORES.afterEnd) return answer("related", "reported-after-end", after, evidence);
    const report = after.length < later.length && findReport(findings, subject, passagesOf(later));
    if (report && report.score >= SCORES.unordered) {
      return answer("related", "reported-in-unknown-order", later, report.evidence);
    }
  }
  const counted = nearlyCover(findings, replies) ? replies : later;
  const gist = findGist(findings, subject, passagesOf(counted));
  if (gist) return answer("related", "gist-given", counted, gist);
  const marks = owners && ownMarks(findings, subject, owners);
  const marked = marks
    ? later.findLastIndex((one) => one.followsCompletion && hasMark(one.passage, marks))
    : -1;
  if (marked !== -1) return answer("related", "own-figure-or-name", later, [marked]);
  return { verdict: "unrelated", rule: "not-told", evidence: [] };
}

function passagesOf(replies: readonly Reply[]): Passage[] {
  return replies.map(({ passage }) => passage);
}

/** A child may send most of its findings itself, just before it ends. */
function nearlyCover({ pairs }: Substance, replies: readonly Reply[]): boolean {
  const early = replies.filter(({ order }) => order === "before");
  const shared = early.flatMap(({ passage }) => sharedKeys(pairs, statementsOf(passage).pairs));
  return shared.length > 0 && new Set(shared).size >= pairs.size * NEARLY;
}

/** What no reply has word for word. Where they have it all, but do not assert it, all is missing. */
function missingFrom(findings: Passage, replies: readonly Passage[]): string[] {
  const { sentences, text, isCut } = findings;
  if (isCut || sentences.length === 0) return text.trim() === "" ? [] : [text];
  const { bySentence } = factsOf(findings);
  const untold = sentences.filter(
    (one) => !isBoilerplate(one) && !locate(bySentence[one.index] ?? [], replies),
  );
  return (untold.length > 0 ? untold : sentences).map(({ source }) => source);
}
