import { createJudge } from "../../src/judge/index.ts";

/** Asks a fresh judge how much of the findings the replies tell. A reply may be just its text. */
export function tell(findings, replies, { subject = "", order = "unknown" } = {}) {
  const ordered = replies.map((reply) => ({
    order,
    followsCompletion: false,
    ...(typeof reply === "string" ? { text: reply } : reply),
  }));
  return createJudge().told({ findings, subject }, ordered);
}
