// Whether a result that is not on hold is announced or skipped.
import type { Announce } from "../../../schema/announce.ts";
import type { EvidenceContext } from "../delivery/evidence.ts";
import type { Grounds } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import type { Result } from "./runs.ts";
import { repliesSentFrom, repliesSinceStart, type TellingGrounds, tellingOf } from "./telling.ts";

export type Branch = NonNullable<Announce["branch"]>;
type AnnounceReason = Announce["reason"];

export type Judged =
  | { action: "skip"; reason: AnnounceReason; grounds?: Grounds }
  | { action: "announce"; reason: AnnounceReason; branch: Branch; partly?: TellingGrounds };

export function branchOf({ run, completion }: Result): Branch {
  if (run.requesterIsSubagent) return "internal";
  const hasNoFindings = completion.status === "ok" && completion.findings === "";
  const isGuarded = run.finalAnswerWillBeFromParent || !run.expectsCompletionMessage;
  return isGuarded || hasNoFindings ? "guarded" : "completion";
}

/** Returns the reason that nobody needs this result, if there is one. No reply is read for this. */
export function whyUnwanted({ run, completion }: Result): "cancelled" | "superseded" | undefined {
  if (run.cancelled) return "cancelled";
  if (completion.status === "ok") return undefined;
  const hasSucceededSince = (run.lastSuccess ?? 0) > completion.entry;
  const hasReportedAfterAll = completion.isOverdue && run.latest !== null;
  return run.replacedBy || hasSucceededSince || hasReportedAfterAll ? "superseded" : undefined;
}

export function judgeResult(draft: Draft, result: Result): Judged {
  const { status, findings, policy, isOverdue, endedAt } = result.completion;
  const announce = (reason: AnnounceReason, partly?: TellingGrounds): Judged => ({
    action: "announce",
    reason,
    branch: branchOf(result),
    partly,
  });
  const skip = (reason: AnnounceReason, grounds?: Grounds): Judged => ({
    action: "skip",
    reason,
    grounds,
  });

  const unwanted = whyUnwanted(result);
  if (unwanted) return skip(unwanted);
  if (result.run.requesterIsSubagent) return announce("internal");
  if (isOverdue) return announce("overdue");
  if (status !== "ok") return announce("failed");
  if (findings === "") return announce("no-findings");

  const context = { draft, policy };
  const inWindow = policy.matcher === "window" && windowMatch(context, result);
  if (inWindow) return skip("already-delivered", inWindow);
  const told = tellingOf(draft, result, repliesSinceStart(context, result));
  if (told.verdict === "unrelated") return announce("not-delivered");
  if (policy.matcher === "coverage") {
    if (told.verdict === "covered") return skip("already-delivered", told);
    if (told.verdict === "summarised" && endedAt !== null) return skip("already-summarised", told);
  }
  return announce("partly-delivered", told);
}

function windowMatch(context: EvidenceContext, { run, completion }: Result): Grounds | undefined {
  if (!run.origin || completion.endedAt === null) return undefined;
  const replies = repliesSentFrom(context, run.origin, completion.endedAt);
  const latest = replies.toSorted((a, b) => a.sentAt - b.sentAt).at(-1);
  const isMatch = latest && context.draft.judge.sharesWindow(latest.text, completion.findings);
  return isMatch ? { rule: "window", replies: [latest] } : undefined;
}
