import * as z from "zod";
import { announce } from "../announce.ts";
import { limits } from "../constants.ts";
import { row } from "../message.ts";
import { id, optional, withDefault } from "../values.ts";

export const request = z.strictObject({
  session: optional(id),
  olderThanSeconds: withDefault(
    z.number().min(0).max(Number.MAX_SAFE_INTEGER),
    limits.olderThanSeconds,
  ),
  limit: withDefault(z.int().min(1).max(1_000), 100),
  poll: optional(id).describe(
    "Names this call. A repeat gets its entries again and spends no offer",
  ),
});

export const answer = z.object({
  deliveries: z.array(
    row.extend({
      session: z.string(),
      editsPlatformMessageId: z.string().optional().describe("Of the row that an edit rewrites"),
    }),
  ),
  announces: z.array(announce.extend({ session: z.string() })),
  more: z.boolean(),
});
