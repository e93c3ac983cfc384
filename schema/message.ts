import * as z from "zod";
import { payload } from "./payload.ts";
import { choice, id, idIfAny, list, name, optional, text, time, withDefault } from "./values.ts";

export const route = z.strictObject({
  channelType: name
    .toLowerCase()
    .describe('The platform, such as "telegram". "agent" means another agent, and never a user'),
  platformId: id.describe("The chat's id on that platform"),
  threadId: idIfAny.describe(
    "A thread in that chat. A message with none reaches all of its threads",
  ),
});

export const kinds = ["chat", "card", "question", "system"] as const;
export const operations = ["edit", "reaction"] as const;
export const roles = ["progress", "final"] as const;
/** How a send can end. */
export const sendOutcomes = ["delivered", "failed", "unknown"] as const;
export const receiptStates = [...sendOutcomes, "retry"] as const;
export const states = ["pending", ...sendOutcomes] as const;
/**
 * Where a row came from. The host reported it through the `messages` hook ("message") or in `sent`
 * at the end of a turn ("sent"). The other sources are the service's own deliveries.
 */
export const sources = ["message", "sent", "block", "bare", "fallback", "release"] as const;
export const withheldReasons = [
  "scratchpad",
  "duplicate",
  "no-origin",
  "private",
  "unknown-destination",
  "undeliverable",
  "silent",
  "nudged",
  "hidden",
  "cancelled",
  "untold",
  "declined", // Only in rows that 0.2.0 stored.
  "late-findings",
  "too-many",
  "model-error",
] as const;

export const message = z.strictObject({
  id: id.describe("Names the message in its session. Receipts refer to it"),
  to: route.describe("The chat that it is for"),
  kind: withDefault(choice(kinds), "chat").describe("A `system` message is never a reply"),
  text: withDefault(text, "").describe("As the model wrote it"),
  files: withDefault(list(text), []).describe("The names of its attachments"),
  operation: optional(choice(operations)).describe(
    "It changes or marks another message, and is no reply by itself",
  ),
  edits: optional(id).describe(
    "With `operation: edit`: the id of the row that it rewrites. Every rule then reads that row as having the new text. An unknown id is ignored",
  ),
  payload: optional(payload).describe(
    "Any JSON of up to 16 KB, such as buttons. Messages whose payloads differ are not repeats",
  ),
  role: optional(choice(roles)).describe(
    "`progress` is never the answer. After `final`, the turn's bare text is withheld",
  ),
  sentAt: optional(time).describe("When it was sent. Default: the time of this call"),
});

/** The ids of the user's messages that a round answers, sorted and without repeats. */
export const inbound = z
  .union([id, list(id), z.literal("")], { error: "must be an id or a list of ids" })
  .transform((ids) => (ids === "" ? [] : [...new Set([ids].flat())].sort()));

export const answeredRoute = z.object({
  channelType: z.string(),
  platformId: z.string(),
  threadId: z.string().optional(),
});

export const evidence = z.array(z.string()).describe("The ids of the rows that this rests on");

export const delivery = z.object({
  id: z
    .string()
    .describe(
      "Names the row in receipts. One that the service makes has at most 25 characters, so it can be Discord's nonce or Matrix's transaction id",
    ),
  seq: z.int().describe("Its place among the session's rows. Erasing leaves gaps"),
  to: answeredRoute,
  text: z.string(),
  source: z.enum(sources),
  state: z.enum(states),
});

/**
 * Under `sender: "host"` the service records no row for a delivery. It answers with advice instead:
 * a text that the host should send by itself.
 */
export const advice = delivery.pick({ to: true, text: true, source: true });

/** A row of `messages_out`, as the outbox and the read routes show it. */
export const row = delivery.extend({
  kind: z.enum(kinds),
  files: z.array(z.string()),
  operation: z.enum(operations).optional(),
  edits: z.string().optional(),
  payload: z.unknown().optional(),
  role: z.enum(roles).optional(),
  round: z.string().optional(),
  sentAt: z.iso.datetime(),
  platformMessageId: z.string().optional(),
  error: z.string().optional(),
  draft: z.literal(true).optional().describe("It shows a streamed reply, and is no reply itself"),
  madeGoodBy: z.string().optional().describe("After a failure: the row that gave the user this"),
  retryAt: z.iso
    .datetime()
    .optional()
    .describe("After a `retry` receipt: when the outbox offers it"),
});

export const withheld = z.object({
  id: z.string(),
  text: z.string(),
  to: answeredRoute.optional(),
  reason: z.enum(withheldReasons),
  evidence,
});

export type RouteInput = z.input<typeof route>;
export type Route = z.output<typeof answeredRoute>;
export type MessageInput = z.input<typeof message>;
export type Message = z.output<typeof message>;
export type Delivery = z.output<typeof delivery>;
export type Advice = z.output<typeof advice>;
export type Row = z.output<typeof row>;
export type Withheld = z.output<typeof withheld>;
