import * as z from "zod";
import { route, row } from "../message.ts";
import { id, optional } from "../values.ts";

export const request = z.strictObject({
  session: id.describe("The session that withheld the text"),
  id: id.describe(
    "A withheld text's `id`, or the `releaseId` that a completion or a failed row has in the timeline. The id of a `failed` or `unknown` reply sends a copy to the same chat",
  ),
  to: optional(route).describe(
    "A user's chat, in place of the one that the text was for. Required if the text had none",
  ),
  force: optional(z.boolean()).describe("Send it even if a later message has made it good"),
  viaOutbox: optional(z.boolean()).describe(
    "The caller will not send the row, so the outbox offers it at once and not after a minute",
  ),
});

export const answer = z.object({
  delivery: row.describe(
    "A new `pending` row. Send it with a receipt, or leave it for the outbox. It is dropped if the same content arrives first, and listed as `unknown` after an hour",
  ),
  replayed: z.boolean(),
});
