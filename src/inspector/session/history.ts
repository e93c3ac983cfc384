import type { Entry } from "../../../schema/timeline.ts";
import {
  countEntries,
  EMPTY_RANGE,
  joined,
  type Range,
  readRange,
  type TimelineReads,
} from "../../client/timeline-range.ts";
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
  #range = EMPTY_RANGE;
  lookup = new Lookup(EMPTY_RANGE);
  extent: Extent = { after: 0, last: 0, total: 0 };

  constructor(reads: TimelineReads, session: string) {
    this.#reads = reads;
    this.session = session;
  }

  get entries(): Entry[] {
    return this.#range.entries;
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
    const earlier = await readRange(this.#reads, this.session, after, extent.after);
    if (this.extent !== extent) return;
    this.#keep({ ...extent, after }, joined(earlier, this.#range));
  }

  async loadLater(): Promise<void> {
    const { extent } = this;
    const last = Math.min(extent.total, extent.last + PAGE);
    const later = await readRange(this.#reads, this.session, extent.last, last);
    if (this.extent !== extent) return;
    this.#keep({ ...extent, last }, joined(this.#range, later));
  }

  async #load(extent: Extent): Promise<void> {
    this.#keep(extent, await readRange(this.#reads, this.session, extent.after, extent.last));
  }

  #keep(extent: Extent, range: Range): void {
    this.extent = extent;
    this.#range = range;
    this.lookup = new Lookup(range);
  }
}
