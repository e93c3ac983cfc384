import * as z from "zod";
import { route, row } from "../message.ts";
import { id, optional } from "../values.ts";

export const request = z.strictObject({
  session: id.describe("The session that withheld the text"),
  id: id.describe("A withheld text's `id`, or a completion's or a failed row's `releaseId`"),
  to: optional(route).describe("A user's chat, in place of the one that the text was for"),
  force: optional(z.boolean()).describe("Send it even if a later message has made it good"),
});

export const answer = z.object({ delivery: row, replayed: z.boolean() });
