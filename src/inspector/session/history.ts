import type { CitedRow, Entry } from "../../../schema/timeline.ts";
import { countEntries, readRange, type TimelineReads } from "../../client/timeline-range.ts";
import { Lookup } from "../../wording/lookup.ts";

const PAGE = 100;

/** Which of a session's entries are loaded, and how many it had when they were read. */
export interface Extent {
  after: number;
  last: number;
  total: number;
}

/** An unbroken part of a session's timeline, which grows at either end. */
export class History {
  readonly session: string;
  readonly #reads: TimelineReads;
  #cited: CitedRow[] = [];
  entries: Entry[] = [];
  lookup = new Lookup([], []);
  extent: Extent = { after: 0, last: 0, total: 0 };

  constructor(reads: TimelineReads, session: string) {
    this.#reads = reads;
    this.session = session;
  }

  /** Loads the page around an entry, or else the newest. */
  async open(entry = Infinity): Promise<void> {
    const total = await countEntries(this.#reads, this.session);
    const after = Math.max(0, Math.min(entry - PAGE / 2, total - PAGE));
    await this.#load({ after, last: Math.min(total, after + PAGE), total });
  }

  /**
   * Reads the loaded entries again, since their states may have changed. If they reached the
   * session's end, up to a page of newer entries is added.
   */
  async reopen({ after, last, total: totalThen }: Extent = this.extent): Promise<void> {
    const total = await countEntries(this.#reads, this.session);
    // A session that has shrunk was erased meanwhile.
    if (total < totalThen) return this.open();
    const end = last === totalThen ? Math.min(total, last + PAGE) : last;
    await this.#load({ after, last: end, total });
  }

  async loadEarlier(): Promise<void> {
    const { extent } = this;
    const after = Math.max(0, extent.after - PAGE);
    const { entries, cited } = await readRange(this.#reads, this.session, after, extent.after);
    if (this.extent !== extent) return;
    this.#keep({ ...extent, after }, [...entries, ...this.entries], [...this.#cited, ...cited]);
  }

  async loadLater(): Promise<void> {
    const { extent } = this;
    const last = Math.min(extent.total, extent.last + PAGE);
    const { entries, cited } = await readRange(this.#reads, this.session, extent.last, last);
    if (this.extent !== extent) return;
    this.#keep({ ...extent, last }, [...this.entries, ...entries], [...this.#cited, ...cited]);
  }

  async #load(extent: Extent): Promise<void> {
    const { entries, cited } = await readRange(
      this.#reads,
      this.session,
      extent.after,
      extent.last,
    );
    this.#keep(extent, entries, cited);
  }

  #keep(extent: Extent, entries: Entry[], cited: CitedRow[]): void {
    this.extent = extent;
    this.entries = entries;
    this.#cited = cited;
    this.lookup = new Lookup(entries, cited);
  }
}
