// The routes that take a query in place of a body.
import * as z from "zod";
import { row } from "./message.ts";
import { entry } from "./timeline.ts";
import { name } from "./values.ts";

function whole(min: number, max?: number) {
  const error = `must be a whole number from ${min}${max === undefined ? "" : ` to ${max}`}`;
  const number = z.coerce.number<number>({ error }).int().min(min);
  return max === undefined ? number : number.max(max);
}

const after = whole(0).default(0);
const limit = whole(1, 1_000).default(100);
const counts = z.record(z.string(), z.int()).describe("Decisions, by reason");

export const reads = {
  health: {
    query: z.object({}),
    answer: z.object({ status: z.literal("ok"), time: z.iso.datetime() }),
  },
  messages: {
    query: z.strictObject({ session: name, afterSeq: after, limit }),
    answer: z.object({ messages: z.array(row), nextSeq: z.int().optional() }),
  },
  timeline: {
    query: z.strictObject({ session: name, after, limit }),
    answer: z.object({
      entries: z.array(entry),
      total: z.int(),
      next: z.int().optional().describe("The next page's `after`"),
    }),
  },
  sessions: {
    query: z.strictObject({
      after: z
        .string()
        .regex(/^\d{1,15}\.[\w-]+$/, { error: "must be the `next` of the page before" })
        .optional(),
      limit,
    }),
    answer: z.object({
      sessions: z.array(
        z.object({
          session: z.string(),
          activeAt: z.iso.datetime(),
          messages: z.int(),
          entries: z.int(),
          openRound: z.string().optional(),
          counts,
        }),
      ),
      next: z.string().optional().describe("The next page's `after`"),
    }),
  },
  stats: {
    query: z.strictObject({
      days: whole(1, 366).default(30).describe("How far back `hours` goes"),
    }),
    answer: z.object({
      tenant: z.string(),
      scope: z.enum(["full", "read", "session"]).describe("Of the key that asked"),
      sessions: z.int(),
      counts,
      hours: z.array(z.object({ hour: z.iso.datetime(), counts })),
    }),
  },
  erase: {
    query: z.strictObject({ session: name }),
    answer: z.object({ erased: z.boolean() }),
  },
};

export type Read = keyof typeof reads;
export type QueryInput<R extends Read> = z.input<(typeof reads)[R]["query"]>;
export type Query<R extends Read> = z.output<(typeof reads)[R]["query"]>;
export type ReadAnswer<R extends Read> = z.output<(typeof reads)[R]["answer"]>;
