import * as z from "zod";
import { completionStates, statuses } from "./announce.ts";
import { answer as ending } from "./hooks/end-of-turn.ts";
import { advice, answeredRoute, evidence, row, withheld } from "./message.ts";

const rule = z.string().optional().describe("The name of the rule that decided");
const needsAttention = z.literal(true).optional().describe("It is on the attention list");

function entryOf<T extends string, S extends z.ZodRawShape>(type: T, shape: S) {
  return z.object({ type: z.literal(type), entry: z.int(), at: z.iso.datetime(), ...shape });
}

/** One thing that happened in a session. Entries are numbered 1, 2, 3… and show its present state. */
export const entry = z.discriminatedUnion("type", [
  entryOf("round", {
    id: z.string(),
    started: z.boolean(),
    state: z.enum(["open", "ended", "unfinished"]),
    origin: answeredRoute.optional(),
    inbound: z.array(z.string()),
    announces: z.array(z.string()),
    snapshotSeq: z.int().optional(),
    answered: z.boolean(),
    earlier: z.array(z.string()).describe("Earlier rounds for the same inbound messages"),
    interrupted: z.literal(true).optional(),
    cancelled: z.literal(true).optional(),
    needsAttention,
  }),
  entryOf("message", {
    ...row.shape,
    rule,
    part: z.object({ number: z.int(), of: z.int() }).optional(),
    tells: z.array(z.string()).describe("Runs that were skipped or settled because of it"),
    reopened: z.array(z.string()).describe("Runs that its failure, or this edit, made owed again"),
    needsAttention,
  }),
  entryOf("withheld", {
    ...withheld.shape,
    files: z.array(z.string()),
    round: z.string().optional(),
    releasedAs: z.string().optional(),
    payload: z.unknown().optional(),
    rule,
    needsAttention,
  }),
  entryOf("ending", {
    round: z.string(),
    attempt: z.int(),
    ...ending.pick({ action: true, answered: true, nudge: true, notice: true }).shape,
    advice: z.array(advice).describe("What a host that sends by itself was told to send"),
  }),
  entryOf("run", {
    id: z.string(),
    spawned: z.boolean(),
    origin: answeredRoute.optional(),
    label: z.string().optional(),
    task: z.string().optional(),
    announceType: z.string(),
    group: z.string().optional(),
    parent: z.string().optional(),
    replaces: z.string().optional(),
    replacedBy: z.string().optional(),
    deadlineAt: z.iso.datetime().optional().describe("While the run is awaited"),
    cancelled: z.literal(true).optional(),
  }),
  entryOf("completion", {
    run: z.string(),
    completion: z.string().optional(),
    status: z.enum(statuses),
    state: z.enum(completionStates),
    findings: z.string(),
    endedAt: z.iso.datetime().optional().describe("When the run ended, if its host said so"),
    origin: answeredRoute.optional().describe("The chat that the result is owed to"),
    overdue: z.literal(true).optional().describe("The service made it, at the run's deadline"),
    releaseId: z.string().optional().describe("Pass it to `release` to send the findings"),
    releasedAs: z.string().optional(),
    needsAttention,
  }),
  entryOf("decision", {
    id: z.string().describe("The announce's id"),
    run: z.string(),
    completionEntry: z.int().optional().describe("The `entry` of the completion that it decides"),
    round: z.string().optional(),
    action: z.enum(["announce", "skip", "hold", "settle", "abandon"]),
    reason: z.string(),
    rule,
    evidence,
  }),
  entryOf("cancel", { round: z.string().optional(), runs: z.array(z.string()) }),
]);

/** A row that an entry names, as it stands now. Its text is cut to 200 characters. */
export const citedRow = row
  .pick({ id: true, seq: true, state: true, text: true })
  .extend({ entry: z.int() });

export type Entry = z.output<typeof entry>;
export type EntryOf<T extends Entry["type"]> = Extract<Entry, { type: T }>;
export type RoundEntry = EntryOf<"round">;
export type MessageEntry = EntryOf<"message">;
export type WithheldEntry = EntryOf<"withheld">;
export type RunEntry = EntryOf<"run">;
export type CompletionEntry = EntryOf<"completion">;
export type DecisionEntry = EntryOf<"decision">;
export type CitedRow = z.output<typeof citedRow>;
