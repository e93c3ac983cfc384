import type { CitedRow, CitedRun, DecisionEntry, Entry, EntryOf } from "../../schema/timeline.ts";

/**
 * Finds what one entry refers to, among the entries that were read and the rows that they cite.
 * These are only a part of the session, so a count or a list must come from the service.
 */
export class Lookup {
  readonly rows: Map<string, CitedRow & { files?: string[] }>;
  readonly rounds = new Map<string, EntryOf<"round">>();
  readonly runs: Map<string, CitedRun>;
  readonly #completions = new Map<number | undefined, EntryOf<"completion">>();
  readonly #entries = new Set<number | undefined>();
  readonly #labels = new Map<string | undefined, number>();

  constructor(read: { entries: Entry[]; cited: CitedRow[]; citedRuns: CitedRun[] }) {
    this.rows = new Map(read.cited.map((row) => [row.id, row]));
    this.runs = new Map(read.citedRuns.map((run) => [run.id, run]));
    for (const entry of read.entries) this.#add(entry);
    for (const { label } of this.runs.values()) {
      this.#labels.set(label, (this.#labels.get(label) ?? 0) + 1);
    }
  }

  #add(entry: Entry): void {
    this.#entries.add(entry.entry);
    if (entry.type === "message") this.rows.set(entry.id, entry);
    if (entry.type === "round") this.rounds.set(entry.id, entry);
    if (entry.type === "run") this.runs.set(entry.id, entry);
    if (entry.type === "completion") this.#completions.set(entry.entry, entry);
  }

  isLoaded(entry: number | undefined): boolean {
    return this.#entries.has(entry);
  }

  /** Whether this row has no receipt yet. A failure that it replaces is not yet put right. */
  isPending(rowId: string): boolean {
    return this.rows.get(rowId)?.state === "pending";
  }

  completionOf(decision: DecisionEntry): EntryOf<"completion"> | undefined {
    return this.#completions.get(decision.completionEntry);
  }

  /** Whether several of the runs in view have this label, as a run and its retry often do. */
  isSharedLabel(label: string): boolean {
    return (this.#labels.get(label) ?? 0) > 1;
  }
}
