import * as z from "zod";
import { limits } from "./constants.ts";
import { choice, list, name, optional } from "./values.ts";

const tagName = name.trim().regex(/^[\p{L}_][\p{L}\p{N}_:.-]*$/u, {
  error: 'must be the name of a tag without its brackets, such as "plan"',
});

/** The fields that a call, or the deployment, chooses to set. */
export const policyChoices = z.strictObject({
  replyRule: optional(choice(["answer", "any-reply", "never"])).describe(
    "After which replies bare text can be scratchpad. Default: `answer`",
  ),
  bareText: optional(choice(["deliver", "nudge", "private"])).describe(
    "Other bare text is delivered (the default), first asked for as a block, or never sent",
  ),
  matcher: optional(choice(["coverage", "window"])).describe(
    "When an announce is skipped. `coverage` (the default): replies report the findings. `window`: the latest reply is no older than `endedAt`, and shares 60 characters with them",
  ),
  silence: optional(choice(["verify", "trust"])).describe(
    "Whether to check that a silent parent has told the result. Default: `verify`",
  ),
  evidence: optional(choice(["recorded", "delivered"])).describe(
    "From when a row counts as a reply. `recorded` (the default): while it is still `pending`. `delivered`: a row from an earlier call needs its receipt first",
  ),
  sender: optional(choice(["adapter", "host"])).describe(
    "With `host`, the host sends its final text by itself, and deliveries are advice. Default: `adapter`",
  ),
  fallback: optional(choice(["findings", "ask", "off"])).describe(
    "For an untold result: ask the parent and then send one line (the default), send the findings, or send nothing",
  ),
  failureText: optional(name.trim().min(1)).describe(
    "The line for a failed run that was not told. May hold {label} and {status}",
  ),
  untoldText: optional(name.trim().min(1)).describe(
    "The line for a result that was not told. May hold {label} and {status}",
  ),
  silentTokens: optional(list(name.trim().min(1)).min(1)).describe(
    "Texts that mean silence. Prompts name the first. Default: NO_REPLY and ANNOUNCE_SKIP",
  ),
  tokenWithText: optional(choice(["deliver", "withhold"])).describe(
    "What becomes of text beside a silent token. Default: `deliver`",
  ),
  hiddenTags: optional(list(tagName)).describe("Further tags whose sections are hidden"),
  maxMessages: optional(z.int().min(1).max(limits.evidenceReplies)).describe(
    "How many messages a round may send in mid-turn. Its first `final` one always goes",
  ),
  // The least is 2, because one character can take two UTF-16 units.
  maxLength: optional(z.int().min(2)).describe(
    "The longest delivery, in UTF-16 units. A longer text becomes several rows, except in `release`, and in `messages` without a `sender`",
  ),
});

export const policy = optional(policyChoices).describe(
  "Overrides the service's policy, field by field",
);

export type PolicyInput = z.input<typeof policyChoices>;
export type PolicyChoices = z.output<typeof policyChoices>;
type WithoutDefault = "failureText" | "untoldText" | "maxLength" | "maxMessages";
export type Policy = Required<Omit<PolicyChoices, WithoutDefault>> &
  Pick<PolicyChoices, WithoutDefault>;

export function resolvePolicy(base: Policy, choices: PolicyChoices = {}): Policy {
  const chosen = Object.entries(choices).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(chosen) };
}
