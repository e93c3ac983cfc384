import type {
  CitedRow,
  CitedRun,
  DecisionEntry,
  Entry,
  EntryOf,
  RunEntry,
} from "../../schema/timeline.ts";

/** Runs wait for each other only where they share a group and a chat, and have no parent. */
function groupKey({ group, origin, parent }: RunEntry): string | undefined {
  if (group === undefined || parent !== undefined) return undefined;
  return JSON.stringify([group, origin?.channelType, origin?.platformId, origin?.threadId]);
}

function append<K, V>(lists: Map<K, V[]>, key: K | undefined, value: V): void {
  if (key === undefined) return;
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Finds what one entry refers to, among the entries that were read and the rows that they cite. */
export class Lookup {
  readonly rows: Map<string, CitedRow & { files?: string[] }>;
  readonly rounds = new Map<string, EntryOf<"round">>();
  readonly runs: Map<string, CitedRun>;
  readonly #completions = new Map<number | undefined, EntryOf<"completion">>();
  readonly #decisions = new Map<number | undefined, DecisionEntry[]>();
  readonly #groups = new Map<string | undefined, string[]>();
  readonly #labels = new Map<string, string[]>();
  readonly #announces = new Map<string, string[]>();
  readonly #withheld = new Map<string, EntryOf<"withheld">[]>();

  constructor(read: { entries: Entry[]; cited: CitedRow[]; citedRuns: CitedRun[] }) {
    this.rows = new Map(read.cited.map((row) => [row.id, row]));
    this.runs = new Map(read.citedRuns.map((run) => [run.id, run]));
    for (const entry of read.entries) this.#add(entry);
    for (const { id, label } of this.runs.values()) append(this.#labels, label, id);
  }

  #add(entry: Entry): void {
    if (entry.type === "message") this.rows.set(entry.id, entry);
    if (entry.type === "round") this.rounds.set(entry.id, entry);
    if (entry.type === "completion") this.#completions.set(entry.entry, entry);
    if (entry.type === "withheld") {
      for (const id of entry.evidence) append(this.#withheld, id, entry);
    }
    if (entry.type === "run") {
      this.runs.set(entry.id, entry);
      append(this.#groups, groupKey(entry), entry.id);
    }
    if (entry.type === "decision") {
      append(this.#decisions, entry.completionEntry, entry);
      if (entry.action === "announce" && !this.runsAnnouncedBy(entry).includes(entry.run)) {
        append(this.#announces, entry.id, entry.run);
      }
    }
  }

  /** Whether this row has no receipt yet. A failure that it replaces is not yet put right. */
  isPending(rowId: string): boolean {
    return this.rows.get(rowId)?.state === "pending";
  }

  completionOf(decision: DecisionEntry): EntryOf<"completion"> | undefined {
    return this.#completions.get(decision.completionEntry);
  }

  /** The decisions on the completion that has this `entry`, oldest first. */
  decisionsOn(completionEntry: number | undefined): DecisionEntry[] {
    return this.#decisions.get(completionEntry) ?? [];
  }

  groupOf(run: RunEntry): string[] {
    return this.#groups.get(groupKey(run)) ?? [];
  }

  /** Whether several runs have this label, as a run and its retry often do. */
  isSharedLabel(label: string): boolean {
    return (this.#labels.get(label) ?? []).length > 1;
  }

  runsAnnouncedBy(decision: DecisionEntry): string[] {
    return this.#announces.get(decision.id) ?? [];
  }

  /** The texts that were withheld on this row's evidence, and have not been released. */
  withheldOn(rowId: string): EntryOf<"withheld">[] {
    return (this.#withheld.get(rowId) ?? []).filter(({ releasedAs }) => releasedAs === undefined);
  }
}
