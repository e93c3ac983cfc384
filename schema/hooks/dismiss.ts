import * as z from "zod";
import { attentionItem } from "../attention.ts";
import { attentionKinds } from "../constants.ts";
import { choice, id, optional, time } from "../values.ts";

export const request = z.strictObject({
  session: id.describe("The item's session"),
  id: id.describe("The item's `id`"),
  kind: optional(choice(attentionKinds)).describe(
    "The item's `kind`. It is not dismissed if it has another by now",
  ),
  at: optional(time).describe("The item's `at`. It is not dismissed if it has been listed since"),
  undo: optional(z.boolean()).describe("Put a dismissed item back, unless it has been made good"),
});

export const answer = z.object({
  dismissed: z.boolean().describe("This call took an item off the list"),
  listed: attentionItem
    .pick({ kind: true, at: true })
    .optional()
    .describe("The item as it is now, if it is on the list after this call"),
});
