import * as z from "zod";
import { attentionKinds } from "./constants.ts";
import { answeredRoute } from "./message.ts";

/** A place where a user may be missing something. It never holds a text. */
export const attentionItem = z.object({
  id: z.string().describe("Of the row, the withheld text, the announce or the round"),
  kind: z.enum(attentionKinds),
  session: z.string(),
  to: answeredRoute.optional(),
  at: z.iso.datetime().describe("When it joined the list"),
  reason: z
    .string()
    .optional()
    .describe(
      "A `withheld` text's reason; `stuck`; `chat-refuses`; or `interrupted`, `lapsed` or `empty`",
    ),
  entry: z.int().describe("Its place in the session's timeline"),
});

export const attentionCounts = z
  .partialRecord(z.enum(attentionKinds), z.int())
  .describe("Items on the attention list, by kind. A kind with none is left out");

export type AttentionItem = z.output<typeof attentionItem>;
export type AttentionKind = AttentionItem["kind"];
export type AttentionCounts = z.output<typeof attentionCounts>;
