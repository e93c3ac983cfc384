// `secure_delete` zeroes a row where it is when it is deleted. But SQLite moves rows between pages
// as it balances them, and leaves copies behind in the pages' unused space. Only `vacuum`, which
// writes the whole file afresh, removes those.
import type Libsql from "libsql";

/** A rewrite holds up every call, and for a larger file that could outlast a client's patience. */
const LARGEST_BYTES = 100 * 1024 * 1024;
/** After a rewrite that calls may have noticed, the next waits this many times as long as it took. */
const PAUSE_FACTOR = 100;
const UNNOTICED_MS = 100;
const RETRY_MS = 60_000;

/** Rewrites a database's file after text has been erased from it. */
export class Rewriter {
  readonly #db: Libsql.Database;
  readonly #afterRewrite: () => void;
  #isOwed = false;
  #pause: NodeJS.Timeout | undefined;

  constructor(db: Libsql.Database, afterRewrite: () => void) {
    this.#db = db;
    this.#afterRewrite = afterRewrite;
  }

  request(): void {
    this.#isOwed = true;
    if (!this.#pause) this.#rewrite();
  }

  /** Does now what a pause has put off. */
  close(): void {
    clearTimeout(this.#pause);
    this.#rewrite();
    clearTimeout(this.#pause);
  }

  #rewrite(): void {
    this.#pause = undefined;
    if (!this.#isOwed) return;
    const start = performance.now();
    try {
      if (this.#bytesInUse() <= LARGEST_BYTES) this.#db.exec("vacuum");
    } catch {
      // Another process is writing, or the disk has no room for the copy. Nothing has changed.
      this.#pauseFor(RETRY_MS);
      return;
    }
    this.#isOwed = false;
    this.#afterRewrite();
    const took = performance.now() - start;
    if (took > UNNOTICED_MS) this.#pauseFor(took * PAUSE_FACTOR);
  }

  #pauseFor(milliseconds: number): void {
    this.#pause = setTimeout(() => this.#rewrite(), milliseconds).unref();
  }

  #bytesInUse(): number {
    const size = `select (page_count - freelist_count) * page_size
      from pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return Number(this.#db.prepare(size).pluck().all()[0]);
  }
}
