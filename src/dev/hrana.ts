// As much of libSQL's Hrana protocol as its HTTP client uses for single statements and batches.
import { isLockedOut, type Sqlite } from "../local/sqlite.ts";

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

function decode(value: Value): unknown {
  if (value.type === "null") return null;
  return value.type === "integer" ? BigInt(value.value) : value.value;
}

function encode(value: unknown): Value {
  if (value === null) return { type: "null" };
  if (typeof value !== "number") return { type: "text", value: String(value) };
  return Number.isSafeInteger(value)
    ? { type: "integer", value: `${value}` }
    : { type: "float", value };
}

function errorOf(error: unknown): HranaError {
  const { message, code } = error as Error & { code?: string };
  return { message, code: code || "SQLITE_UNKNOWN" };
}

/** Whether another connection's lock stopped the pipeline. */
export function wasLockedOut({ results }: PipelineAnswer): boolean {
  return results.some(
    ({ error, response }) => isLockedOut(error) || response?.result?.step_errors?.some(isLockedOut),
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
  readonly #sqlite: Sqlite;

  constructor(sqlite: Sqlite) {
    this.#sqlite = sqlite;
  }

  answer({ requests }: Pipeline): PipelineAnswer {
    const stored = new Map<number | undefined, string>();
    const results = this.#sqlite.alone(() =>
      requests.map((request) => {
        try {
          return {
            type: "ok",
            response: { type: request.type, result: this.#run(request, stored) },
          };
        } catch (error) {
          return { type: "error", error: errorOf(error) };
        }
      }),
    );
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
    const { columns, rows, changes } = this.#sqlite.execute(sql, args.map(decode));
    return {
      cols: columns.map((name) => ({ name })),
      rows: rows.map((row) => row.map(encode)),
      affected_row_count: changes,
    };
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
