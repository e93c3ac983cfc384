// How much of a result the replies tell. The first rule that holds gives the answer.
import { covers } from "../covers/covers.ts";
import type { OrderedText, Telling } from "../judge.ts";
import type { Passage } from "../read/passage.ts";
import type { RuleName } from "../rule-names.ts";
import { isComparedWhole } from "./clauses.ts";
import { findGist } from "./gist.ts";
import { hasMark, ownMarks } from "./marks.ts";
import { findReport } from "./report.ts";
import { type Substance, sharedKeys, statementsOf, substanceOf } from "./substance.ts";

export interface Reply extends Omit<OrderedText, "text"> {
  readonly passage: Passage;
}

/** What each rule is given. */
interface Case {
  readonly passage: Passage;
  readonly findings: Substance;
  readonly subject: Substance;
  readonly replies: readonly Reply[];
  /** `countOwners` of the round's results, where it handles several. */
  readonly owners: ReadonlyMap<string, number> | undefined;
}

interface Finding {
  readonly verdict: Telling["verdict"];
  readonly rule: RuleName;
  readonly tellers: readonly Reply[];
}

/** Findings of more characters than this may be summarised. */
const LONG = 600;
/** Findings with more pairs than this share single terms with any reply about the same work. */
const TOO_LONG_FOR_GIST = 150;
/** The scores from which a report counts. docs/judgement.md says how they were chosen. */
const SCORES = { believed: 0.21, summarised: 0.7, summarisedWithoutSubject: 1.3, own: 0.3 };
/** Replies from before the end count only if they hold this part of the findings' pairs. */
const NEARLY = 0.5;

const RULES = [reportedAfterEnd, reportedInAnyOrder, gistGiven, ownFigureOrName];

export function told(
  passage: Passage,
  subject: Passage,
  replies: readonly Reply[],
  owners?: ReadonlyMap<string, number>,
): Omit<Telling, "missing"> {
  const copy = covers(passage, passagesOf(replies));
  if (copy) return { verdict: "covered", ...copy };
  const findings = substanceOf(passage);
  const counted = nearlyCover(findings, replies)
    ? replies
    : replies.filter(({ order }) => order !== "before");
  const { verdict, rule, tellers } = firstFinding({
    passage,
    findings,
    subject: substanceOf(subject),
    replies: counted,
    owners,
  });
  return {
    verdict,
    rule,
    evidence: tellers.map((reply) => replies.indexOf(reply)),
  };
}

function firstFinding(given: Case): Finding {
  for (const rule of RULES) {
    const finding = rule(given);
    if (finding) return finding;
  }
  return { verdict: "unrelated", rule: "not-told", tellers: [] };
}

function reportedAfterEnd({ passage, findings, subject, replies }: Case): Finding | undefined {
  if (passage.text.length <= LONG) return undefined;
  const after = replies.filter((reply) => reply.order === "after" || reply.followsCompletion);
  const { score, ownScore, evidence, isDoubtful } = findReport(
    findings,
    subject,
    passagesOf(after),
  );
  if (score < SCORES.believed || ownScore === 0) return undefined;
  const tellers = pick(after, evidence);
  const needed = subject.weight > 0 ? SCORES.summarised : SCORES.summarisedWithoutSubject;
  const isPlain =
    score >= needed && ownScore >= SCORES.own && !isDoubtful && isComparedWhole(passage);
  return isPlain && tellers.every(({ order }) => order === "after")
    ? { verdict: "summarised", rule: "summarised-after-end", tellers }
    : { verdict: "related", rule: "reported-after-end", tellers };
}

/** A reply of unknown order may be a plan, written before the run ended in the task's own words. */
function reportedInAnyOrder({ passage, findings, subject, replies }: Case): Finding | undefined {
  if (passage.text.length <= LONG || replies.every(({ order }) => order === "after"))
    return undefined;
  const { ownScore, evidence } = findReport(findings, subject, passagesOf(replies));
  if (ownScore < SCORES.own) return undefined;
  return { verdict: "related", rule: "reported-in-any-order", tellers: pick(replies, evidence) };
}

function gistGiven({ findings, subject, replies }: Case): Finding | undefined {
  if (findings.pairsWeight > TOO_LONG_FOR_GIST) return undefined;
  const evidence = findGist(findings, subject, passagesOf(replies));
  return evidence && { verdict: "related", rule: "gist-given", tellers: pick(replies, evidence) };
}

function ownFigureOrName({ findings, subject, replies, owners }: Case): Finding | undefined {
  const marks = owners && ownMarks(findings, subject, owners);
  const teller =
    marks && replies.findLast((one) => one.followsCompletion && hasMark(one.passage, marks));
  return teller && { verdict: "related", rule: "own-figure-or-name", tellers: [teller] };
}

function pick(replies: readonly Reply[], indexes: readonly number[]): Reply[] {
  return indexes.flatMap((index) => replies[index] ?? []);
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
