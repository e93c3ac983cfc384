import type { Entry } from "../../../schema/timeline.ts";
import {
  EMPTY_RANGE,
  joined,
  lastEntryOf,
  type Range,
  readBack,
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
    const total = await lastEntryOf(this.#reads, this.session);
    const last = Math.min(total, Math.max(PAGE, entry + PAGE / 2));
    const { range, after } = await readBack(this.#reads, this.session, last, PAGE);
    // A link may name an entry that has been erased since.
    if (range.entries.length === 0 && last < total) return this.open();
    this.#keep({ after, last, total }, range);
  }

  /**
   * Reads the loaded entries again, since their states may have changed. If they reached the
   * session's end, up to a page of newer entries is added.
   */
  async reopen({ after, last, total: totalThen }: Extent = this.extent): Promise<void> {
    const total = await lastEntryOf(this.#reads, this.session);
    // A session that has shrunk was erased meanwhile.
    if (total < totalThen) return this.open();
    const end = last === totalThen ? Math.min(total, last + PAGE) : last;
    this.#keep({ after, last: end, total }, await readRange(this.#reads, this.session, after, end));
  }

  async loadEarlier(): Promise<void> {
    const { extent } = this;
    const { range, after } = await readBack(this.#reads, this.session, extent.after, PAGE);
    if (this.extent !== extent) return;
    this.#keep({ ...extent, after }, joined(range, this.#range));
  }

  async loadLater(): Promise<void> {
    const { extent } = this;
    const { session } = this;
    const page = await this.#reads.timeline({ session, after: extent.last, limit: PAGE });
    if (this.extent !== extent) return;
    const { next, total } = page;
    const later = { ...EMPTY_RANGE, ...page };
    this.#keep({ ...extent, last: next ?? total, total }, joined(this.#range, later));
  }

  #keep(extent: Extent, range: Range): void {
    this.extent = extent;
    this.#range = range;
    this.lookup = new Lookup(range);
  }
}
