import * as z from "zod";
import { announce } from "../announce.ts";
import { limits } from "../constants.ts";
import { receiptStates, states, withheld } from "../message.ts";
import { nextFields, sender } from "../sending.ts";
import { choice, id, idIfAny, optional, text } from "../values.ts";

export const request = z.strictObject({
  session: id,
  id,
  state: choice(receiptStates),
  afterSeconds: optional(z.number().min(0).max(limits.delaySeconds)),
  platformMessageId: idIfAny,
  error: optional(text),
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
