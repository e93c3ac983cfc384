import * as z from "zod";
import { limits } from "./constants.ts";
import { choice, list, name, optional } from "./values.ts";

const tagName = name.trim().regex(/^[\p{L}_][\p{L}\p{N}_:.-]*$/u, {
  error: 'must be the name of a tag without its brackets, such as "plan"',
});

/** The fields that a call, or the deployment, chooses to set. */
export const policyChoices = z.strictObject({
  replyRule: optional(choice(["answer", "any-reply", "never"])),
  bareText: optional(choice(["deliver", "nudge", "private"])),
  matcher: optional(choice(["coverage", "window"])),
  silence: optional(choice(["verify", "trust"])),
  evidence: optional(choice(["recorded", "delivered"])),
  sender: optional(choice(["adapter", "host"])),
  fallback: optional(choice(["findings", "ask", "off"])),
  failureText: optional(name.trim().min(1).describe("May hold {label} and {status}")),
  untoldText: optional(name.trim().min(1).describe("May hold {label} and {status}")),
  silentTokens: optional(list(name.trim().min(1)).min(1)),
  tokenWithText: optional(choice(["deliver", "withhold"])),
  hiddenTags: optional(list(tagName)),
  maxMessages: optional(
    z.int().min(1).max(limits.evidenceReplies).describe("How many a round may send in mid-turn"),
  ),
  // The least is 2, because one character can take two UTF-16 units.
  maxLength: optional(z.int().min(2).describe("The longest delivery, in UTF-16 units")),
});

export type PolicyInput = z.input<typeof policyChoices>;
export type PolicyChoices = z.output<typeof policyChoices>;
type WithoutDefault = "failureText" | "untoldText" | "maxLength" | "maxMessages";
export type Policy = Required<Omit<PolicyChoices, WithoutDefault>> &
  Pick<PolicyChoices, WithoutDefault>;

export function resolvePolicy(base: Policy, choices: PolicyChoices = {}): Policy {
  const chosen = Object.entries(choices).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(chosen) };
}
