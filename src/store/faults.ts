// What to tell an operator when the database fails. The database's own message can quote a query's
// values, so it is never passed on. Its code selects one of these messages instead.

export const BEHIND = "The database is behind this version's migrations. Run `replyonce migrate`.";
const NO_ANSWER = "The database did not answer. Try again.";
const DAMAGED = "The database's file is damaged. Restore a backup.";
const LOCKED = "The database is locked by another writer. Try again.";

const BY_STATUS: Record<number, string> = {
  401: "The database refused its token (HTTP 401). Check LIBSQL_AUTH_TOKEN.",
  403: "The database forbids this to its token (HTTP 403). LIBSQL_AUTH_TOKEN must allow writes.",
  404: "There is no database at LIBSQL_URL (HTTP 404).",
  413: "The database refused a request as too large (HTTP 413).",
  429: "The database has too many requests waiting (HTTP 429). Try again.",
};

/** Turso's and `sqld`'s own codes, and SQLite's. */
const BY_CODE: Record<string, string> = {
  BLOCKED: "The database is blocked, as Turso does when a quota is used up. Check the plan.",
  RESPONSE_TOO_LARGE:
    "The database's response was too large for its own limit. Ask for less, or raise that limit.",
  TRANSACTION_BUSY: LOCKED,
  SQLITE_BUSY: LOCKED,
  SQLITE_FULL: "The database cannot be written: it, or its disk, is full.",
  SQLITE_READONLY: "The database cannot be written: it is read-only.",
  SQLITE_IOERR: "The database cannot read or write its file. Its disk may be full or failing.",
  SQLITE_CORRUPT: DAMAGED,
  SQLITE_NOTADB: DAMAGED,
};

/** An HTTP status from the database that by itself explains the fault. */
class StatusFault extends Error {
  override readonly name = "StatusFault";
}

/** libSQL's client drops the status of a response whose body is JSON, so it is checked first. */
export function checkStatus({ status }: Response): void {
  if (status in BY_STATUS) throw new StatusFault(BY_STATUS[status]);
}

/** Drizzle and libSQL's client each wrap the error that they are given, so this looks inside. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return NO_ANSWER;
  if (error instanceof StatusFault) return error.message;
  if (!("code" in error)) return explain(error.cause);
  if (/no such (table|column)/.test(error.message)) return BEHIND;
  // An extended code, such as SQLITE_IOERR_WRITE, begins with its plain one.
  const known = Object.entries(BY_CODE).find(([code]) => String(error.code).startsWith(code));
  return known?.[1] ?? explain(error.cause);
}

/** Whether the database itself refused a request. After any other fault it may have carried it out. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = "code" in error ? String(error.code) : "";
  const isNamed = error instanceof StatusFault || code.startsWith("SQL") || code in BY_CODE;
  return isNamed || isRefusal(error.cause);
}
