import * as z from "zod";
import { inboundStates, limits } from "../constants.ts";
import { inbound, route } from "../message.ts";
import { host } from "../sending.ts";
import { choice, id, list, optional, withDefault } from "../values.ts";

export const request = z.strictObject({
  session: id,
  round: id,
  origin: optional(route),
  inbound: withDefault(inbound, []),
  announces: withDefault(list(id), []),
  leaseSeconds: withDefault(z.number().positive().max(limits.delaySeconds), 900),
  waitSeconds: withDefault(z.number().min(0).max(limits.waitSeconds), 0),
  takeover: withDefault(z.boolean(), false),
  continues: optional(z.boolean()).describe(
    "A message has joined the running turn. The model is not run again, so what it repeats is meant",
  ),
  host,
  cause: optional(choice(["person", "bot", "notification"])).describe(
    "Who `inbound` is from. Default: a person. After 5 rounds in a row for bots, the next is cancelled",
  ),
});

const earlierRun = z.object({
  id: z.string(),
  label: z.string().optional(),
  task: z.string().optional(),
  state: z
    .enum(["running", "dead", "failed", "due", "told"])
    .describe("`dead`: its process died. `due`: its findings wait for a round"),
  findings: z.string().optional().describe("Their opening, where it is `due` or `told`"),
  told: z.string().optional().describe("What the user was told of it"),
});

export const answer = z.object({
  snapshotSeq: z.int(),
  alreadyAnswered: z.boolean(),
  inboundState: z.enum(inboundStates),
  cancelled: z.literal(true).optional().describe("The round was cancelled, and holds no lock"),
  handled: z.array(z.string()).optional().describe("The ids in `inbound` that need no answer"),
  isOwed: z.boolean().optional().describe("With `announces`: whether any result is still untold"),
  isRerun: z.literal(true).optional().describe("An earlier round for this died or failed"),
  earlierRuns: z.array(earlierRun).optional().describe("The runs that such rounds spawned"),
  drafts: z
    .array(z.object({ id: z.string(), platformMessageId: z.string() }))
    .optional()
    .describe("Their streamed drafts, which are now this round's"),
  replayed: z.boolean(),
});
