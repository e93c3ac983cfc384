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
    "With `retry`: how long the platform said to wait. A row with no `sender` is offered by the outbox after this, and its tenth `retry` counts as `failed`",
  ),
  platformMessageId: idIfAny.describe("The platform's id for it, which an edit needs"),
  error: optional(text).describe("What the platform said, for the timeline and the agent's notice"),
  try: optional(z.int().min(1)).describe("As it came in `next`. Without it, `unknown` is final"),
  sender,
});

export const answer = z.object({
  state: z.enum(states).describe("The row's state after this receipt"),
  notice: z.string().optional().describe("After `failed`: tell the agent this in its next turn"),
  withheld: z
    .array(withheld)
    .describe("After `failed`: the texts that were withheld because of this row"),
  announces: z.array(announce).describe("After `failed`: the results that are owed again"),
  ...nextFields,
  replayed: z.boolean(),
});
