// The fields by which a host lets the service order, own and retry its sends.
import * as z from "zod";
import { limits } from "./constants.ts";
import { row } from "./message.ts";
import { id, name, optional, withDefault } from "./values.ts";

export const host = optional(name).describe(
  "The host's name, which its replicas share. `outbox` offers a session only to the host that named itself in it",
);

export const senderFields = z.strictObject({
  id: id.describe("Names one running process. Make a new one at each start"),
  leaseSeconds: withDefault(z.number().positive().max(limits.delaySeconds), 30).describe(
    "How long after its last call the process is taken to be dead",
  ),
});

export const sender = optional(senderFields).describe(
  "The process that will send. With it, rows wait in their chat's line, and it sends only what is in `next`",
);

/** A row as a host is given it to send. */
export const rowToSend = row.extend({
  session: z.string(),
  editsPlatformMessageId: z.string().optional().describe("Of the message that an edit rewrites"),
});

export const nextRow = rowToSend.extend({ try: z.int().describe("Pass it back in the receipt") });

export const nextFields = {
  next: z
    .array(nextRow)
    .optional()
    .describe("For a `sender`: the rows to send now, at most one for each chat"),
  nextInSeconds: z
    .number()
    .optional()
    .describe("Rows are waiting in line. Call `outbox` for this session after this long"),
};

export const topicFields = {
  topic: optional(name).describe(
    "What a scheduled text is about. One that repeats the topic's latest text in its chat is withheld",
  ),
  quietSeconds: optional(z.number().min(0).max(limits.deadlineSeconds)).describe(
    "How long a topic's latest text counts. Default: a day",
  ),
};

export type Sender = z.output<typeof senderFields>;
export type RowToSend = z.output<typeof rowToSend>;
export type NextRow = z.output<typeof nextRow>;
export type Next = z.output<z.ZodObject<typeof nextFields>>;
