// The routes that take a query in place of a body.
import * as z from "zod";
import { attentionCounts, attentionItem } from "./attention.ts";
import { attentionKinds } from "./constants.ts";
import { answeredRoute, route, row } from "./message.ts";
import { receiverStatus } from "./receiver.ts";
import { citedRow, citedRun, entry } from "./timeline.ts";
import { choice, id, name } from "./values.ts";

function whole(min: number, max?: number) {
  const error = `must be a whole number from ${min}${max === undefined ? "" : ` to ${max}`}`;
  const number = z.coerce.number<number>({ error }).int().min(min);
  return max === undefined ? number : number.max(max);
}

function cursor(form: RegExp) {
  return z
    .string()
    .regex(form, { error: "must be the `next` of the page before" })
    .optional()
    .describe("The `next` of the page before");
}

const next = z.string().optional().describe("The next page's `after`");
const session = name.describe("The session's name");
const after = whole(0).default(0).describe("Only what comes after this number");
const limit = whole(1, 1_000).default(100).describe("The most entries in a page");
const chat = answeredRoute.omit({ threadId: true });
const counts = z.record(z.string(), z.int()).describe("Decisions, by reason");

export const reads = {
  health: {
    query: z.object({}),
    answer: z.object({ status: z.literal("ok"), time: z.iso.datetime() }),
  },
  messages: {
    query: z.strictObject({ session, afterSeq: after, limit }),
    answer: z.object({
      messages: z.array(row),
      nextSeq: z.int().optional().describe("The next page's `afterSeq`"),
    }),
  },
  timeline: {
    query: z.strictObject({
      session,
      after,
      before: whole(1).optional().describe("Page backwards, from just before this entry"),
      limit,
    }),
    answer: z.object({
      entries: z.array(entry),
      cited: z.array(citedRow).optional().describe("Rows of other pages that these entries name"),
      citedRuns: z.array(citedRun).optional().describe("Runs of other pages that they name"),
      total: z
        .int()
        .describe("The highest entry number. Erasing leaves gaps, so it is not a count"),
      next: z.int().optional().describe("The next page's `after`"),
      previous: z.int().optional().describe("With `before`: the earlier page's `before`"),
    }),
  },
  attention: {
    query: z.strictObject({
      kind: choice(attentionKinds).optional().describe("Only items of this kind"),
      after: cursor(/^\d{1,15}\.\d\.\d{1,15}$/),
      limit,
    }),
    answer: z.object({
      items: z.array(attentionItem),
      total: z.int().describe("Items on the whole list, of every kind"),
      counts: attentionCounts,
      next,
    }),
  },
  sessions: {
    query: z.strictObject({
      chat: id
        .optional()
        .describe(
          'Only sessions that have used this chat, in any letter case: "500123" or "telegram 500123". It uses an index',
        ),
      q: name
        .optional()
        .describe(
          "Only sessions whose name holds this, in any letter case. It reads names until the page is full",
        ),
      after: cursor(/^\d{1,15}\.[\w-]+\.\d{1,15}$/),
      limit,
    }),
    answer: z.object({
      sessions: z
        .array(
          z.object({
            session: z.string(),
            activeAt: z.iso.datetime(),
            messages: z.int(),
            entries: z.int(),
            openRound: z.string().optional(),
            counts,
            chats: z.array(chat).describe("Its latest 20"),
            matchedChat: chat.optional().describe("The one of `chats` that `chat` found"),
            attention: attentionCounts,
          }),
        )
        .describe(
          "A session that becomes active while you page is listed again at the end. Keep its later row",
        ),
      next,
    }),
  },
  stats: {
    query: z.strictObject({
      days: whole(1, 366).default(30).describe("How far back `hours` goes"),
      utcOffset: z.coerce
        .number<number>({ error: "must be minutes east of UTC, in steps of 15" })
        .min(-720)
        .max(840)
        .multipleOf(15)
        .default(0)
        .describe(
          "Minutes east of UTC, such as 330 for India. `hours` start on that clock's hours",
        ),
    }),
    answer: z.object({
      tenant: z.string(),
      scope: z.enum(["full", "read", "session"]).describe("Of the key that asked"),
      sessions: z.int(),
      counts,
      attention: attentionCounts,
      hours: z
        .array(z.object({ hour: z.iso.datetime(), counts }))
        .describe(
          "Decisions as they were made. A later release or failed send takes none back, but erasing a session removes its share",
        ),
    }),
  },
  receiver: { query: z.strictObject({}), answer: receiverStatus },
  resumeReceiver: { query: z.strictObject({}), answer: receiverStatus },
  erase: {
    query: z.strictObject({ session }),
    answer: z.object({ erased: z.boolean() }),
  },
  eraseChat: {
    query: route.omit({ threadId: true }),
    answer: z.object({
      sessions: z.int().describe("How many sessions held something of the chat"),
      more: z.boolean().describe("Other sessions may still do so. Repeat the call"),
    }),
  },
};

export type Read = keyof typeof reads;
export type QueryInput<R extends Read> = z.input<(typeof reads)[R]["query"]>;
export type Query<R extends Read> = z.output<(typeof reads)[R]["query"]>;
export type ReadAnswer<R extends Read> = z.output<(typeof reads)[R]["answer"]>;
export type ListedSession = ReadAnswer<"sessions">["sessions"][number];
