import type { Judge } from "../../judge/judge.ts";

/**
 * The judge of a client that cannot reach the service. It sees only part of the session, so it
 * withholds a text only for an exact repeat. It reads no language.
 */
export const exactJudge: Judge = {
  // Only `role: "progress"` then marks a reply as no answer. Nothing is withheld on this ground.
  isAnswer: () => true,
  sameWording,
  covers(text, replies) {
    const index = replies.findLastIndex((reply) => sameWording(reply, text));
    return index < 0 ? undefined : { rule: "same-text", evidence: [index] };
  },
  told: ({ findings }) => ({
    verdict: "unrelated",
    rule: "not-read",
    evidence: [],
    missing: () => [findings],
  }),
  ending: () => ({ isScratchpad: false, rule: "not-read", evidence: [] }),
  hasSubstance: () => false,
  givesVerdict: () => false,
  isErrorReport: () => false,
  saysNothingIsNew: () => false,
  isAgainst: () => true,
  mentions: () => false,
  reportsFailure: () => false,
  sharesWindow: () => false,
};

function sameWording(a: string, b: string): boolean {
  return collapse(a) === collapse(b);
}

function collapse(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}
