import * as z from "zod";
import { limits } from "./constants.ts";
import { answeredRoute, evidence, route } from "./message.ts";
import { id, name, optional, text, withDefault } from "./values.ts";

export const statuses = ["ok", "error", "timeout", "killed", "unknown"] as const;
const branches = ["internal", "guarded", "completion"] as const;
export const completionStates = ["held", "announced", "skipped", "settled", "abandoned"] as const;
export const announceReasons = [
  "already-announced",
  "cancelled",
  "superseded",
  "children-running",
  "group-open",
  "round-open",
  "internal",
  "overdue",
  "failed",
  "no-findings",
  "already-delivered",
  "already-summarised",
  "partly-delivered",
  "not-delivered",
] as const;

/**
 * The fields that describe a run. A host gives them to `spawn`, or to `completion-announce` if it
 * reports no spawns.
 */
export const runFields = {
  origin: optional(route),
  label: optional(text),
  task: optional(text),
  announceType: withDefault(name, "subagent task"),
  expectsCompletionMessage: withDefault(z.boolean(), true),
  requesterIsSubagent: withDefault(z.boolean(), false),
  finalAnswerWillBeFromParent: withDefault(z.boolean(), false),
  group: optional(id),
  deadlineSeconds: optional(z.number().positive().max(limits.deadlineSeconds)),
  replaces: optional(id),
  parent: optional(id),
};

export const announce = z.object({
  id: z.string(),
  run: z.string(),
  runs: z.array(z.string()).describe("Every run that it reports: `[run]`, outside a group"),
  completion: z.string().optional(),
  origin: answeredRoute.optional().describe("The chat that the run was started for"),
  parent: z.string().optional().describe("The run to resume with the prompt. No user gets it"),
  action: z.enum(["announce", "skip", "hold"]),
  reason: z.enum(announceReasons),
  branch: z.enum(branches).optional(),
  prompt: z.string().optional(),
  retryAfterSeconds: z.int().optional(),
  evidence,
  replayed: z.boolean(),
});

export type RunFields = z.output<z.ZodObject<typeof runFields>>;
export type Announce = z.output<typeof announce>;
/** The part of an announce that is judged, and stored for replays. */
export type Verdict = Pick<Announce, "action" | "reason" | "branch" | "prompt" | "evidence">;
