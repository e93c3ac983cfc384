import * as z from "zod";
import { announce } from "../announce.ts";
import { evidence, inbound, message, route, states } from "../message.ts";
import { policyChoices } from "../policy.ts";
import { id, optional } from "../values.ts";

export const request = z.strictObject({
  session: id,
  ...message.shape,
  round: optional(id),
  inbound: optional(inbound).describe("Of `round`, where it was never started"),
  origin: optional(route).describe("The chat that `inbound` came from"),
  policy: optional(policyChoices),
});

export const answer = z.object({
  action: z.enum(["send", "withhold"]),
  reason: z.enum(["silent", "duplicate", "cancelled", "private"]).optional(),
  seq: z.int().optional(),
  text: z.string().optional(),
  state: z.enum(states).optional(),
  announces: z.array(announce).optional().describe("Results that an edit or a cancel took back"),
  evidence,
  replayed: z.boolean(),
});
