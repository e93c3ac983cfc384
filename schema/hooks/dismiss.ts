import * as z from "zod";
import { attentionKinds } from "../constants.ts";
import { choice, id, optional } from "../values.ts";

export const request = z.strictObject({
  session: id,
  id,
  kind: optional(choice(attentionKinds)).describe("Tells a round from a message with the same id"),
});

export const answer = z.object({ dismissed: z.boolean() });
