// Opens the data folder's database, in the same way for `npm start`, `serve` and `openService`.
import Libsql from "libsql";
import { NEWEST_MIGRATION } from "../store/database.ts";
import { rootCause } from "./migrate.ts";
import { createPrivate, makePrivate, requireWritable } from "./private.ts";
import { Sqlite, whenUnlocked } from "./sqlite.ts";

const SETTINGS = [
  "pragma journal_mode = wal",
  // Every commit is synced to disk, so that what was answered survives a power cut.
  "pragma synchronous = full",
  // A checkpoint costs two more syncs, and a commit adds about nine pages. The default is 1,000.
  "pragma wal_autocheckpoint = 4000",
  // Otherwise erased text would stay in the file's free pages.
  "pragma secure_delete = on",
].join(";");

const FULL = "its disk is full or failing. Free some space";
const READ_ONLY = "it is read-only. Let this user write to it and to its folder";
const DAMAGED = "it is damaged, or is no database. Restore a backup, or move it away to start anew";

/** The system's codes, and the beginnings of SQLite's. */
const FAULTS = {
  ENOSPC: FULL,
  EFBIG: FULL,
  EDQUOT: FULL,
  SQLITE_FULL: FULL,
  SQLITE_IOERR: FULL,
  EACCES: READ_ONLY,
  EROFS: READ_ONLY,
  SQLITE_READONLY: READ_ONLY,
  SQLITE_CORRUPT: DAMAGED,
  SQLITE_NOTADB: DAMAGED,
};

/** Says what is wrong with the file, and what to do about it. */
export function fileFault(file: string, attempt: string, cause: unknown): Error {
  const fault = knownFault(cause) ?? rootCause(cause);
  return new Error(`The database ${file} cannot be ${attempt}: ${fault}.`, { cause });
}

function knownFault(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const code = String((error as NodeJS.ErrnoException).code);
  const known = Object.entries(FAULTS).find(([start]) => code.startsWith(start));
  return known?.[1] ?? knownFault(error.cause);
}

export async function openFile(file: string): Promise<Sqlite> {
  let db: Libsql.Database | undefined;
  try {
    // SQLite gives its two side files the mode of the database.
    createPrivate(file, "");
    // SQLite would open a read-only file without complaint, and then refuse every commit.
    requireWritable(file);
    for (const suffix of ["", "-wal", "-shm"]) makePrivate(file + suffix);
    db = new Libsql(file);
    const sqlite = new Sqlite(db, file);
    await whenUnlocked(() => {
      refuseLaterVersion(sqlite);
      db?.exec(SETTINGS);
    });
    // The last process may have died between an erase and this.
    sqlite.emptyLog();
    return sqlite;
  } catch (cause) {
    db?.close();
    throw fileFault(file, "opened", cause);
  }
}

/** This version could misread a later one's rows, or erase a session from only some tables. */
function refuseLaterVersion(sqlite: Sqlite): void {
  const log = sqlite.execute("select 1 from sqlite_master where name = '__drizzle_migrations'");
  if (log.rows.length === 0) return;
  const later = "select 1 from __drizzle_migrations where created_at > ?";
  if (sqlite.execute(later, [NEWEST_MIGRATION]).rows.length === 0) return;
  throw new Error(
    "a later version of replyonce wrote it. Install that version, or restore a backup",
  );
}
