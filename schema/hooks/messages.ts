import * as z from "zod";
import { announce } from "../announce.ts";
import { evidence, inbound, message, route, states } from "../message.ts";
import { policyChoices } from "../policy.ts";
import { id, name, optional } from "../values.ts";

export const request = z.strictObject({
  session: id,
  ...message.shape,
  round: optional(id),
  inbound: optional(inbound).describe("Of `round`, where it was never started"),
  origin: optional(route).describe("The chat that `inbound` came from"),
  destinations: optional(z.record(name, optional(route))).describe(
    "The chats by name. A `<message to>` block in the text is sent only if it names this route",
  ),
  policy: optional(policyChoices),
});

export const answer = z.object({
  action: z.enum(["send", "withhold"]),
  reason: z
    .enum(["silent", "duplicate", "cancelled", "private", "unknown-destination", "model-error"])
    .optional(),
  seq: z.int().optional(),
  text: z.string().optional(),
  state: z.enum(states).optional(),
  announces: z.array(announce).optional().describe("Results that an edit or a cancel took back"),
  evidence,
  replayed: z.boolean(),
});
