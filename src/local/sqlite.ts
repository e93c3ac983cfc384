// One SQLite connection. A Node process calls it directly, and a local Worker through src/dev.
import { setTimeout as sleep } from "node:timers/promises";
import type Libsql from "libsql";
import { erasesText } from "../store/erasing/sql.ts";
import { Rewriter } from "./rewriter.ts";

export interface Executed {
  columns: string[];
  rows: unknown[][];
  changes: number;
}

interface Prepared {
  statement: Libsql.Statement;
  columns: string[];
  isErasure: boolean;
}

const PREPARED_KEPT = 500;
const LOCK_WAIT_MS = 5_000;
const LOCK_POLL_MS = 10;
const CHECKPOINT_RETRY_MS = 1_000;

export function isLockedOut(error: unknown): boolean {
  return String((error as { code?: string } | null)?.code).startsWith("SQLITE_BUSY");
}

/**
 * Repeats a transaction while another connection holds the lock. SQLite's own wait would stall the
 * whole process, reads included.
 */
export async function whenUnlocked<T>(transaction: () => T): Promise<T> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return transaction();
    } catch (error) {
      if (!isLockedOut(error) || Date.now() >= deadline) throw error;
    }
    await sleep(LOCK_POLL_MS * (0.5 + Math.random()));
  }
}

export class Sqlite {
  readonly #db: Libsql.Database;
  readonly #prepared = new Map<string, Prepared>();
  readonly #rewriter: Rewriter | undefined;
  #hasErased = false;
  #checkpointRetry: NodeJS.Timeout | undefined;

  /** A database in memory has no `file`. */
  constructor(db: Libsql.Database, file?: string) {
    this.#db = db;
    if (file) this.#rewriter = new Rewriter(db, file, () => this.emptyLog());
  }

  execute(sql: string, args: unknown[] = []): Executed {
    // libsql's prepared statements outlive their connection's `close`.
    if (!this.#db.open) throw new Error("The database is closed.");
    const { statement, columns, isErasure } = this.#prepare(sql);
    try {
      if (columns.length > 0) {
        const rows = statement.all(args) as unknown[][];
        this.#hasErased ||= isErasure && rows.length > 0;
        return { columns, rows, changes: 0 };
      }
      const { changes } = statement.run(args);
      this.#hasErased ||= isErasure && changes > 0;
      return { columns, rows: [], changes };
    } catch (error) {
      if (isLockedOut(error)) this.#abandon(statement, args);
      this.#prepared.delete(sql);
      throw error;
    }
  }

  /** Runs statements that belong together, and rolls back whatever they leave uncommitted. */
  alone<T>(work: () => T): T {
    try {
      return work();
    } finally {
      if (this.#db.open && this.#db.inTransaction) this.#db.exec("rollback");
      if (this.#hasErased) {
        this.emptyLog();
        this.#rewriter?.request();
      }
    }
  }

  /** An answer waits for this, so that erased text is gone by the time that the caller is told. */
  get rewriting(): Promise<void> | undefined {
    return this.#rewriter?.running;
  }

  /**
   * Moves the write-ahead log into the file, and empties it. Until then, both still hold the text
   * of deleted rows. Another process's read or a full disk can prevent it, so it is retried.
   */
  emptyLog(): void {
    this.#hasErased = false;
    clearTimeout(this.#checkpointRetry);
    if (this.#checkpoint()) return;
    this.#checkpointRetry = setTimeout(() => this.emptyLog(), CHECKPOINT_RETRY_MS).unref();
  }

  /** Leaves every commit in the one file, so that a copy of it is a whole backup. */
  close(): void {
    this.#rewriter?.close();
    clearTimeout(this.#checkpointRetry);
    this.#checkpoint();
    this.#prepared.clear();
    this.#db.close();
  }

  #checkpoint(): boolean {
    try {
      return this.execute("pragma wal_checkpoint(truncate)").rows[0]?.[0] === 0;
    } catch {
      // Nothing is lost: the commits stay in the log.
      return false;
    }
  }

  /**
   * A statement that met a lock stays in progress, and until it ends no commit on this connection
   * succeeds. libsql has no `reset`, so it is run again with writes forbidden: that error ends it.
   */
  #abandon(statement: Libsql.Statement, args: unknown[]): void {
    this.#db.exec("pragma query_only = on");
    try {
      statement.run(args);
    } catch {
      // The caller reports the lock, which is the real fault.
    } finally {
      this.#db.exec("pragma query_only = off");
    }
  }

  #prepare(sql: string): Prepared {
    const known = this.#prepared.get(sql);
    if (known) return known;
    const statement = this.#db.prepare(sql);
    const columns = statement.columns().map(({ name }) => name);
    if (columns.length > 0) statement.raw(true);
    const prepared = { statement, columns, isErasure: erasesText(sql) };
    if (this.#prepared.size >= PREPARED_KEPT) this.#prepared.clear();
    this.#prepared.set(sql, prepared);
    return prepared;
  }
}
