import * as z from "zod";
import { announce } from "../announce.ts";
import { delivery, evidence, inbound, message, route, states } from "../message.ts";
import { policy } from "../policy.ts";
import { host, nextFields, sender, topicFields } from "../sending.ts";
import { id, idIfAny, name, optional, session } from "../values.ts";

export const request = z.strictObject({
  session,
  ...message.shape,
  round: optional(id).describe("The round that sends it. Default: the open one"),
  inbound: optional(inbound).describe("Of `round`, where it was never started"),
  origin: optional(route).describe("The chat that `inbound` came from"),
  destinations: optional(z.record(name, optional(route))).describe(
    "The chats by name. A `<message to>` block in the text is sent only if it names this route",
  ),
  draft: optional(z.boolean()).describe(
    "It shows a reply that is still streaming. It needs a `sender` and a round, and is refused as `busy` while earlier rows wait. The round's next text comes back as an edit of it",
  ),
  editsPlatformMessageId: idIfAny.describe("With `operation: edit`: a message that has no row"),
  host,
  sender,
  ...topicFields,
  policy,
});

export const answer = z.object({
  action: z
    .enum(["send", "withhold"])
    .describe("On `send`, the message has been recorded as a `pending` row"),
  reason: z
    .enum([
      "silent",
      "duplicate",
      "cancelled",
      "private",
      "unknown-destination",
      "model-error",
      "too-many",
      "busy",
    ])
    .optional()
    .describe("With `withhold`: why. Tell the model"),
  seq: z.int().optional(),
  text: z
    .string()
    .optional()
    .describe("With `send`: the cleaned text. Send this, and not the model's own"),
  state: z.enum(states).optional(),
  announces: z.array(announce).optional().describe("Results that an edit or a cancel took back"),
  parts: z
    .array(delivery.pick({ id: true, text: true, state: true }))
    .optional()
    .describe("Its rows, where a `sender`'s message was longer than `maxLength`"),
  ...nextFields,
  evidence,
  replayed: z.boolean(),
});
