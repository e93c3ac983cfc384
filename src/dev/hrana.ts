// As much of libSQL's Hrana protocol as its HTTP client uses for single statements and batches.
import type Libsql from "libsql";

type Value =
  { type: "null" } | { type: "integer" | "text"; value: string } | { type: "float"; value: number };
interface Statement {
  sql?: string;
  sql_id?: number;
  args?: Value[];
}
type Condition =
  | { type: "ok" | "error"; step: number }
  | { type: "not"; cond: Condition }
  | { type: "and" | "or"; conds: Condition[] };
type Step = { condition?: Condition; stmt: Statement };
type StreamRequest =
  | { type: "execute"; stmt: Statement }
  | { type: "batch"; batch: { steps: Step[] } }
  | { type: "store_sql"; sql_id: number; sql: string }
  | { type: "close_sql" | "close" };

export interface Pipeline {
  requests: StreamRequest[];
}

type HranaError = { message: string; code: string };
type HranaResult = { step_errors?: (HranaError | null)[] } & Record<string, unknown>;

export interface PipelineAnswer {
  baton: null;
  base_url: null;
  results: {
    type: string;
    response?: { type: string; result?: HranaResult };
    error?: HranaError;
  }[];
}

interface Prepared {
  statement: Libsql.Statement;
  cols: { name: string }[];
}

const PREPARED_KEPT = 500;

function decode(value: Value): unknown {
  if (value.type === "null") return null;
  return value.type === "integer" ? BigInt(value.value) : value.value;
}

function encode(value: unknown): Value {
  if (value === null) return { type: "null" };
  if (typeof value === "number") return { type: "float", value };
  return { type: typeof value === "bigint" ? "integer" : "text", value: String(value) };
}

function errorOf(error: unknown): HranaError {
  const { message, code } = error as Error & { code?: string };
  return { message, code: code || "SQLITE_UNKNOWN" };
}

function isBusy(fault: HranaError | null | undefined): boolean {
  return fault?.code.startsWith("SQLITE_BUSY") ?? false;
}

/** Whether another connection's lock stopped the pipeline. */
export function wasLockedOut({ results }: PipelineAnswer): boolean {
  return results.some(
    ({ error, response }) => isBusy(error) || response?.result?.step_errors?.some(isBusy),
  );
}

function isMet(condition: Condition, results: unknown[], errors: unknown[]): boolean {
  const met = (inner: Condition): boolean => isMet(inner, results, errors);
  switch (condition.type) {
    case "ok":
      return Boolean(results[condition.step]);
    case "error":
      return Boolean(errors[condition.step]);
    case "not":
      return !met(condition.cond);
    case "and":
      return condition.conds.every(met);
    case "or":
      return condition.conds.some(met);
  }
}

/**
 * Answers pipelines over one SQLite connection. Each runs to its end before the next, and no stream
 * stays open between them.
 */
export class Hrana {
  readonly #db: Libsql.Database;
  readonly #prepared = new Map<string, Prepared>();

  constructor(db: Libsql.Database) {
    this.#db = db;
  }

  answer({ requests }: Pipeline): PipelineAnswer {
    const stored = new Map<number | undefined, string>();
    const results = requests.map((request) => {
      try {
        return { type: "ok", response: { type: request.type, result: this.#run(request, stored) } };
      } catch (error) {
        return { type: "error", error: errorOf(error) };
      }
    });
    if (this.#db.inTransaction) this.#db.exec("rollback");
    return { baton: null, base_url: null, results };
  }

  #run(request: StreamRequest, stored: Map<number | undefined, string>): HranaResult | undefined {
    const execute = ({ sql, sql_id, args = [] }: Statement): HranaResult =>
      this.#execute(sql ?? stored.get(sql_id) ?? "", args);
    switch (request.type) {
      case "execute":
        return execute(request.stmt);
      case "batch":
        return runSteps(request.batch.steps, execute);
      case "store_sql":
        stored.set(request.sql_id, request.sql);
        return undefined;
      case "close_sql":
      case "close":
        return undefined;
      default:
        throw new Error("The embedded database does not serve this request.");
    }
  }

  #execute(sql: string, args: Value[]): HranaResult {
    const { statement, cols } = this.#prepare(sql);
    const values = args.map(decode);
    try {
      if (cols.length === 0) {
        return { cols, rows: [], affected_row_count: statement.run(values).changes };
      }
      const rows = (statement.all(values) as unknown[][]).map((row) => row.map(encode));
      return { cols, rows, affected_row_count: 0 };
    } catch (error) {
      if (isBusy(errorOf(error))) this.#abandon(statement, values);
      this.#prepared.delete(sql);
      throw error;
    }
  }

  /**
   * A statement that met a lock stays in progress, and until it ends no commit on this connection
   * succeeds. libsql has no `reset`, so it is run again with writes forbidden: that error ends it.
   */
  #abandon(statement: Libsql.Statement, values: unknown[]): void {
    this.#db.exec("pragma query_only = on");
    try {
      statement.run(values);
    } catch {
      // The caller reports the lock, which is the real fault.
    } finally {
      this.#db.exec("pragma query_only = off");
    }
  }

  #prepare(sql: string): Prepared {
    const known = this.#prepared.get(sql);
    if (known) return known;
    const statement = this.#db.prepare(sql).safeIntegers(true);
    const cols = statement.columns().map(({ name }) => ({ name }));
    if (cols.length > 0) statement.raw(true);
    if (this.#prepared.size >= PREPARED_KEPT) this.#prepared.clear();
    this.#prepared.set(sql, { statement, cols });
    return { statement, cols };
  }
}

function runSteps(steps: Step[], execute: (statement: Statement) => HranaResult): HranaResult {
  const results: unknown[] = steps.map(() => null);
  const errors: (HranaError | null)[] = steps.map(() => null);
  for (const [index, { condition, stmt }] of steps.entries()) {
    if (condition && !isMet(condition, results, errors)) continue;
    try {
      results[index] = execute(stmt);
    } catch (error) {
      errors[index] = errorOf(error);
    }
  }
  return { step_results: results, step_errors: errors };
}
