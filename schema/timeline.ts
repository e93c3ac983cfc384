import * as z from "zod";
import { completionStates, statuses } from "./announce.ts";
import { answer as ending } from "./hooks/end-of-turn.ts";
import { advice, answeredRoute, evidence, row, withheld } from "./message.ts";

const rule = z.string().optional().describe("The name of the rule that decided");
const needsAttention = z.literal(true).optional().describe("It is on the attention list");

const dismissedAt = z.iso.datetime().optional().describe("When it was dismissed from that list");
const listing = { needsAttention, dismissedAt };

const roundOutcome = z.enum([
  "open",
  "answered",
  "sending",
  "incomplete",
  "undelivered",
  "in-doubt",
  "withheld",
  "made-good",
  "delegated",
  "unanswered",
  "interrupted",
  "unfinished",
  "cancelled",
  "muted",
  "silent",
  "progress-only",
  "no-answer",
]);

const caution = z.enum([
  "made-good",
  "already-said",
  "may-have-arrived",
  "owed-again",
  "other-answer",
  "superseded",
  "cancelled",
  "for-subagent",
  "for-someone-else",
  "error-report",
  "for-parent",
  "not-a-reply",
]);
const cautions = z.array(caution).describe("What to weigh before a release, the gravest first");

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
    outcome: roundOutcome.describe("What its user has from it, going by the latest receipts"),
    missing: z
      .array(z.object({ kind: z.enum(["failed", "unknown", "withheld"]), id: z.string() }))
      .describe("Its rows and withheld texts that a user may be missing"),
    earlier: z.array(z.string()).describe("Earlier rounds for the same inbound messages"),
    interrupted: z.literal(true).optional(),
    muted: z.literal(true).optional().describe("Cancelled, since only bots had spoken for a while"),
    cancelled: z.literal(true).optional(),
    ...listing,
  }),
  entryOf("message", {
    ...row.shape,
    rule,
    part: z.object({ number: z.int(), of: z.int() }).optional(),
    tells: z.array(z.string()).describe("Runs that were skipped or settled because of it"),
    reopened: z.array(z.string()).describe("Runs that its failure, or this edit, made owed again"),
    releaseId: z.string().optional().describe("Pass it to `release` to send this again"),
    cautions,
    inLine: z.literal(true).optional().describe("It is pending in its chat's line"),
    dropped: z.literal(true).optional().describe("It was out of date before any host tried it"),
    withheld: z
      .object({ count: z.int(), openings: z.array(z.string()).describe("Of the first five") })
      .optional()
      .describe("With `missing`: the texts that are still withheld on its evidence"),
    missing: z
      .literal(true)
      .optional()
      .describe("Its user may lack it, and nothing made that good"),
    ...listing,
  }),
  entryOf("withheld", {
    ...withheld.shape,
    files: z.array(z.string()),
    round: z.string().optional(),
    releasedAs: z.string().optional(),
    payload: z.unknown().optional(),
    rule,
    cautions,
    ...listing,
  }),
  entryOf("ending", {
    round: z.string(),
    attempt: z.int(),
    ...ending.pick({ action: true, answered: true, nudge: true, notice: true }).shape,
    rule,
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
    overdue: z
      .literal(true)
      .optional()
      .describe(
        "The service made it: a `timeout` at the run's deadline, or an `error` when its lease lapsed",
      ),
    deadlineAt: z.iso
      .datetime()
      .optional()
      .describe("With `overdue`: the deadline that was missed"),
    closedBy: z.int().optional().describe("The `entry` of the decision that skipped or settled it"),
    cautions,
    releaseId: z.string().optional().describe("Pass it to `release` to send the findings"),
    releasedAs: z.string().optional(),
    ...listing,
  }),
  entryOf("decision", {
    id: z.string().describe("The announce's id"),
    run: z.string(),
    completionEntry: z.int().optional().describe("The `entry` of the completion that it decides"),
    round: z.string().optional(),
    action: z.enum(["announce", "skip", "hold", "settle", "abandon"]),
    offer: z.int().optional().describe("For an announce: which offer of it this is, from 1"),
    results: z.int().optional().describe("For a group's announce: how many results it was made of"),
    reason: z.string(),
    rule,
    evidence,
  }),
  entryOf("cancel", { round: z.string().optional(), runs: z.array(z.string()) }),
]);

/** A row that an entry names, as it stands now. Its text is cut to 200 characters. */
export const citedRow = row
  .pick({ id: true, seq: true, state: true, text: true, madeGoodBy: true })
  .extend({ entry: z.int() });

/** A run that an entry names. Its label is cut to 200 characters. */
export const citedRun = z.object({ id: z.string(), entry: z.int(), label: z.string().optional() });

export type Entry = z.output<typeof entry>;
export type EntryOf<T extends Entry["type"]> = Extract<Entry, { type: T }>;
export type RoundEntry = EntryOf<"round">;
export type MessageEntry = EntryOf<"message">;
export type WithheldEntry = EntryOf<"withheld">;
export type RunEntry = EntryOf<"run">;
export type CompletionEntry = EntryOf<"completion">;
export type DecisionEntry = EntryOf<"decision">;
export type CitedRow = z.output<typeof citedRow>;
export type CitedRun = z.output<typeof citedRun>;
export type RoundOutcome = z.output<typeof roundOutcome>;
export type Caution = z.output<typeof caution>;
