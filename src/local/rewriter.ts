// `secure_delete` zeroes a row where it is when it is deleted. But SQLite moves rows between pages
// as it balances them, and leaves copies behind in the pages' unused space. Only `vacuum`, which
// writes the whole file afresh, removes those.
import type Libsql from "libsql";
import BackgroundLibsql from "libsql/promise";

/** A rewrite holds up every commit, and for a larger file that could outlast a client's patience. */
const LARGEST_BYTES = 100 * 1024 * 1024;
/** After a rewrite that calls may have noticed, the next waits this many times as long as it took. */
const PAUSE_FACTOR = 100;
const UNNOTICED_MS = 100;
const RETRY_MS = 60_000;
const LOCK_WAIT_MS = 1_000;
/** By default libsql would build the new copy in memory. */
const REWRITE = "pragma temp_store = file; vacuum; pragma wal_checkpoint(truncate)";

/** Rewrites a database's file after text has been erased from it. */
export class Rewriter {
  readonly #db: Libsql.Database;
  readonly #file: string;
  readonly #afterRewrite: () => void;
  #isOwed = false;
  #running: Promise<void> | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(db: Libsql.Database, file: string, afterRewrite: () => void) {
    this.#db = db;
    this.#file = file;
    this.#afterRewrite = afterRewrite;
  }

  request(): void {
    this.#isOwed = true;
    if (!this.#pause && !this.#running) this.#start();
  }

  /** The rewrite that is under way, if one is. It never rejects. */
  get running(): Promise<void> | undefined {
    return this.#running;
  }

  /** Does now what a pause has put off. */
  close(): void {
    clearTimeout(this.#pause);
    try {
      if (this.#isWanted()) this.#db.exec(REWRITE);
    } catch {
      // Nothing has changed, and the next erase rewrites it.
    }
  }

  #start(): void {
    this.#pause = undefined;
    this.#running = this.#rewrite().finally(() => {
      this.#running = undefined;
    });
  }

  async #rewrite(): Promise<void> {
    const start = performance.now();
    let pause: number;
    try {
      if (!this.#isWanted()) return;
      this.#isOwed = false;
      await this.#rewriteInBackground();
      const took = performance.now() - start;
      pause = took > UNNOTICED_MS ? took * PAUSE_FACTOR : 0;
    } catch {
      // Another process is writing, or the disk has no room for the copy. Nothing has changed.
      this.#isOwed = true;
      pause = RETRY_MS;
    }
    if (!this.#db.open) return;
    this.#afterRewrite();
    if (pause > 0 || this.#isOwed) this.#pause = setTimeout(() => this.#start(), pause).unref();
  }

  /** On a connection and a thread of its own, so that the host's event loop carries on. */
  async #rewriteInBackground(): Promise<void> {
    const db = new BackgroundLibsql(this.#file, {});
    try {
      await db.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma synchronous = full; ${REWRITE}`);
    } finally {
      db.close();
    }
  }

  #isWanted(): boolean {
    return this.#isOwed && this.#bytesInUse() <= LARGEST_BYTES;
  }

  #bytesInUse(): number {
    const size = `select (page_count - freelist_count) * page_size
      from pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return Number(this.#db.prepare(size).pluck().all()[0]);
  }
}
