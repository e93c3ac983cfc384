import * as z from "zod";
import { announce } from "../announce.ts";
import { limits } from "../constants.ts";
import { receiptStates, states, withheld } from "../message.ts";
import { nextFields, sender } from "../sending.ts";
import { choice, id, idIfAny, optional, session, text } from "../values.ts";

export const request = z.strictObject({
  session,
  id: id.describe("The row's `id`"),
  state: choice(receiptStates).describe(
    "`failed`: refused for good. `unknown`: it may have arrived. `retry`: it did not, and should be tried again",
  ),
  afterSeconds: optional(z.number().min(0).max(limits.delaySeconds)).describe(
    "With `retry`: how long the platform said to wait",
  ),
  platformMessageId: idIfAny.describe("The platform's id for it, which an edit needs"),
  error: optional(text).describe("What the platform said, for the timeline and the agent's notice"),
  try: optional(z.int().min(1)).describe("As it came in `next`. Without it, `unknown` is final"),
  sender,
});

export const answer = z.object({
  state: z.enum(states),
  notice: z.string().optional(),
  withheld: z.array(withheld),
  announces: z.array(announce),
  ...nextFields,
  replayed: z.boolean(),
});
