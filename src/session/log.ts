import type { Operation } from "../../schema/call.ts";
import type { Env } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";
import type { SessionAddress } from "../../schema/state.ts";
import { timeView } from "../../schema/views.ts";
import type { Note } from "../decide/draft.ts";

export interface Log {
  decision(address: SessionAddress, hook: Operation, note: Note, now: number): void;
  fault(address: SessionAddress | undefined, error: unknown): void;
}

/**
 * Describes an error by its kind and where it was thrown. Its message is left out, since that can
 * quote a query's values.
 */
function describe(error: unknown): object {
  if (error instanceof Refused) {
    return { error: error.message, cause: error.cause && describe(error.cause) };
  }
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = error.stack?.slice(String(error).length).trim().split(/\n\s*/);
  return { error: error.name, code: "code" in error ? error.code : undefined, at: frames?.[0] };
}

const UNPRINTABLE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/**
 * Makes one line of JSON. It also escapes the control characters that `JSON.stringify` leaves raw,
 * which a terminal would obey if a session's name held them.
 */
function lineOf(fields: object): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(fields).replace(UNPRINTABLE, escaped);
}

/** Writes each decision or fault as one line of JSON, with no message text and no keys. */
export function logOf({ OUTPUT: output = console }: Pick<Env, "OUTPUT">): Log {
  return {
    decision({ tenant, name }, hook, { action, reason }, now) {
      output.log(lineOf({ time: timeView(now), tenant, session: name, hook, action, reason }));
    },
    fault(address, error) {
      const where = { time: timeView(Date.now()), tenant: address?.tenant, session: address?.name };
      output.error(lineOf({ ...where, ...describe(error) }));
    },
  };
}
