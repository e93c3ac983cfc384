import * as z from "zod";
import { inboundStates, limits } from "../constants.ts";
import { inbound, route } from "../message.ts";
import { host } from "../sending.ts";
import { choice, id, list, optional, session, withDefault } from "../values.ts";

export const request = z.strictObject({
  session,
  round: id.describe("Names this turn in its session. A re-run takes a new one"),
  origin: optional(route).describe("The chat that the round answers"),
  inbound: withDefault(inbound, []).describe(
    "The id of the user's message, or a list. It shows when one is delivered again. An id belongs to the chat of `origin`",
  ),
  announces: withDefault(list(id), []).describe("The runs whose results this round is to tell"),
  leaseSeconds: withDefault(z.number().positive().max(limits.delaySeconds), 900).describe(
    "How long the lock lasts after the round's latest `round-start` or `messages` call",
  ),
  waitSeconds: withDefault(z.number().min(0).max(limits.waitSeconds), 0).describe(
    "How long to wait for another round's lock, before a 409",
  ),
  takeover: withDefault(z.boolean(), false).describe(
    "Take the lock from the open round. A repeat of this call never does",
  ),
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
  alreadyAnswered: z
    .boolean()
    .describe(
      "An earlier round has answered `inbound`. Act on `inboundState` instead, since this can be true beside `retry`",
    ),
  inboundState: z.enum(inboundStates).describe("Skip the model if it is `handled`"),
  cancelled: z
    .literal(true)
    .optional()
    .describe(
      "The round was cancelled, and holds no lock. End it all the same, to get back the results that it listed",
    ),
  handled: z.array(z.string()).optional().describe("The ids in `inbound` that need no answer"),
  isOwed: z.boolean().optional().describe("With `announces`: whether any result is still untold"),
  isRerun: z.literal(true).optional().describe("An earlier round for this died or failed"),
  earlierRuns: z.array(earlierRun).optional().describe("The runs that such rounds spawned"),
  drafts: z
    .array(z.object({ id: z.string(), platformMessageId: z.string() }))
    .optional()
    .describe("Their streamed drafts, which are now this round's"),
  notices: z
    .array(z.string())
    .optional()
    .describe("Prompts about failed sends that `origin` still lacks, until a round has had them"),
  replayed: z.boolean(),
});
