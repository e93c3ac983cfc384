import * as z from "zod";
import { announce } from "../announce.ts";
import { limits } from "../constants.ts";
import { route } from "../message.ts";
import { host, nextFields, rowToSend, sender } from "../sending.ts";
import { id, optional, withDefault } from "../values.ts";

export const request = z
  .strictObject({
    session: optional(id).describe("Only this session. Default: all of the tenant's"),
    olderThanSeconds: withDefault(
      z.number().min(0).max(Number.MAX_SAFE_INTEGER),
      limits.olderThanSeconds,
    ).describe(
      "Offer only what has waited this long since it was recorded or last offered. An announce whose round was interrupted comes back sooner: by default after 5 seconds, and then 20",
    ),
    limit: withDefault(z.int().min(1).max(1_000), 100).describe("The most entries to offer"),
    poll: optional(id).describe(
      "A new id for each call. Reuse it if no response came: the repeat gets the same entries, and does not count as another offer",
    ),
    host,
    sender,
    to: optional(route).describe(
      "Only this line of `session`. It renews the `sender`'s lease there",
    ),
  })
  .refine(({ to, session, sender }) => !to || (session !== undefined && sender !== undefined), {
    path: ["to"],
    error: "needs a `session` and a `sender`",
  });

export const answer = z.object({
  deliveries: z
    .array(rowToSend)
    .describe(
      "Rows that are still `pending`, under their first `id`. After three offers, a row becomes `unknown`",
    ),
  ...nextFields,
  announces: z
    .array(announce.extend({ session: z.string() }))
    .describe(
      "Announces that no round has settled. After three offers, one is abandoned. While a round is open, one is not offered again for up to 900 seconds, since the host may have it queued",
    ),
  more: z.boolean().describe("Call again at once. One call covers at most 20 sessions"),
});
