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
  origin: optional(route).describe(
    "The chat that is owed the result. Default: that of the open round, so pass it from a turn that does not hold the lock",
  ),
  label: optional(text).describe("A short name for the run. Users may see it"),
  task: optional(text).describe("What the subagent was asked to do"),
  announceType: withDefault(name, "subagent task").describe(
    "What prompts and fallbacks call this kind of run",
  ),
  expectsCompletionMessage: withDefault(z.boolean(), true).describe(
    "Whether the user waits for the result. If not, the parent's silence is not checked",
  ),
  requesterIsSubagent: withDefault(z.boolean(), false).describe(
    "The result is for another agent, and no user gets it",
  ),
  finalAnswerWillBeFromParent: withDefault(z.boolean(), false).describe(
    "The parent gives the answer by itself, so it is prompted to write only what is still owed",
  ),
  group: optional(id).describe("Runs with the same group and origin are announced together"),
  deadlineSeconds: optional(z.number().positive().max(limits.deadlineSeconds)).describe(
    "After this long from its spawn, the run is announced as timed out",
  ),
  replaces: optional(id).describe(
    "The run that this one retries. Its failure is then not reported, though its success is. This run inherits its origin, parent and place in its group, and nothing else",
  ),
  parent: optional(id).describe(
    "The run that spawned this one. The result goes to that run, and to no user",
  ),
};

export const announce = z.object({
  id: z
    .string()
    .describe(
      "Drop an announce whose id you have acted on, unless that round failed. A group's has a new one, and may come in the response to any member",
    ),
  run: z.string(),
  runs: z.array(z.string()).describe("Every run that it reports: `[run]`, outside a group"),
  completion: z.string().optional(),
  origin: answeredRoute.optional().describe("The chat that the run was started for"),
  parent: z.string().optional().describe("The run to resume with the prompt. No user gets it"),
  action: z
    .enum(["announce", "skip", "hold"])
    .describe(
      "`announce`: run the parent on `prompt`. `skip`: do nothing. `hold`: the decision comes later",
    ),
  reason: z.enum(announceReasons),
  branch: z
    .enum(branches)
    .optional()
    .describe(
      "What the prompt asks for. `completion`: give the user the result. `internal`: update another agent. `guarded`: write only if something is owed, as under `finalAnswerWillBeFromParent`, without `expectsCompletionMessage`, or with no findings",
    ),
  prompt: z.string().optional().describe("With `announce`: what to run the parent on"),
  retryAfterSeconds: z.int().optional().describe("With `hold`: when to repeat the call"),
  evidence,
  replayed: z.boolean(),
});

export type RunFields = z.output<z.ZodObject<typeof runFields>>;
export type Announce = z.output<typeof announce>;
/** The part of an announce that is judged, and stored for replays. */
export type Verdict = Pick<Announce, "action" | "reason" | "branch" | "prompt" | "evidence">;
