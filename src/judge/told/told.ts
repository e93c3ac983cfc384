// How much of a result the replies tell. The first rule that holds gives the answer.
import { covers } from "../covers/covers.ts";
import type { OrderedText, Telling } from "../judge.ts";
import type { Passage } from "../read/passage.ts";
import type { RuleName } from "../rule-names.ts";
import { isComparedWhole } from "./clauses.ts";
import { findGist } from "./gist.ts";
import { hasOwnMark, isAboutSibling, type Owners, ownTerms } from "./marks.ts";
import { findReport } from "./report.ts";
import { type Substance, sharedKeys, statementsOf, substanceOf } from "./substance.ts";

export interface ReadReply extends Omit<OrderedText, "text"> {
  readonly passage: Passage;
}

/** What each rule is given. */
interface Case {
  readonly passage: Passage;
  readonly findings: Substance;
  readonly subject: Substance;
  readonly replies: readonly ReadReply[];
  /** Given where the round handles several results. */
  readonly owners: Owners | undefined;
}

interface RuleOutcome {
  readonly verdict: Telling["verdict"];
  readonly rule: RuleName;
  readonly tellers: readonly ReadReply[];
}

/** Findings of more characters than this may be summarised. */
const LONG = 600;
/**
 * Findings with more pairs than this are too long for the gist rule: any reply about the same work
 * would share single terms with them.
 */
const TOO_LONG_FOR_GIST = 150;
/** The scores from which a report counts. docs/design/judge.md says how they were chosen. */
const SCORES = { believed: 0.21, summarised: 0.7, summarisedWithoutSubject: 1.3, own: 0.3 };
/** Replies from before the end count only if they hold this part of the findings' pairs. */
const NEARLY = 0.5;

const RULES = [reportedAfterEnd, reportedInAnyOrder, gistGiven, ownFigureOrName];

export function told(
  passage: Passage,
  subject: Passage,
  replies: readonly ReadReply[],
  owners?: Owners,
): Omit<Telling, "missing"> {
  const copy = covers(passage, passagesOf(replies));
  if (copy) return { verdict: "covered", ...copy };
  const findings = substanceOf(passage);
  const counted = nearlyCover(findings, replies)
    ? replies
    : replies.filter(({ order }) => order !== "before");
  const { verdict, rule, tellers } = firstOutcome({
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

function firstOutcome(given: Case): RuleOutcome {
  for (const rule of RULES) {
    const outcome = rule(given);
    if (outcome) return outcome;
  }
  return { verdict: "unrelated", rule: "not-told", tellers: [] };
}

function reportedAfterEnd({ passage, findings, subject, replies }: Case): RuleOutcome | undefined {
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

/**
 * For replies whose order is unknown. Such a reply may be a plan from before the run ended, so only
 * the pairs that are not in the task count.
 */
function reportedInAnyOrder({
  passage,
  findings,
  subject,
  replies,
}: Case): RuleOutcome | undefined {
  if (passage.text.length <= LONG || replies.every(({ order }) => order === "after"))
    return undefined;
  const { ownScore, evidence } = findReport(findings, subject, passagesOf(replies));
  if (ownScore < SCORES.own) return undefined;
  return { verdict: "related", rule: "reported-in-any-order", tellers: pick(replies, evidence) };
}

function gistGiven({ findings, subject, replies, owners }: Case): RuleOutcome | undefined {
  if (findings.pairsWeight > TOO_LONG_FOR_GIST) return undefined;
  const evidence = findGist(findings, subject, passagesOf(replies));
  if (!evidence) return undefined;
  const tellers = pick(replies, evidence);
  const own = owners && ownTerms(findings, owners);
  if (own && tellers.every(({ passage }) => isAboutSibling(passage, own, owners))) return undefined;
  return { verdict: "related", rule: "gist-given", tellers };
}

function ownFigureOrName({ findings, subject, replies, owners }: Case): RuleOutcome | undefined {
  const own = owners && ownTerms(findings, owners);
  const teller =
    own &&
    replies.findLast((one) => one.followsCompletion && hasOwnMark(one.passage, own, subject));
  return teller && { verdict: "related", rule: "own-figure-or-name", tellers: [teller] };
}

function pick(replies: readonly ReadReply[], indexes: readonly number[]): ReadReply[] {
  return indexes.flatMap((index) => replies[index] ?? []);
}

function passagesOf(replies: readonly ReadReply[]): Passage[] {
  return replies.map(({ passage }) => passage);
}

/**
 * Whether replies from before the end hold much of the findings, as when a child sends them itself
 * just before it ends.
 */
function nearlyCover({ pairs }: Substance, replies: readonly ReadReply[]): boolean {
  const early = replies.filter(({ order }) => order === "before");
  const shared = early.flatMap(({ passage }) => sharedKeys(pairs, statementsOf(passage).pairs));
  return shared.length > 0 && new Set(shared).size >= pairs.size * NEARLY;
}
