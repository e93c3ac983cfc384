import type { Env } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";
import { SettingError } from "../../schema/settings.ts";
import { type Model, modelIn } from "../model/model.ts";
import { connect } from "../store/database.ts";
import { logOf } from "./log.ts";
import type { Platform } from "./session.ts";

/** A UUID's first and last parts are wholly random, and it is cheaper to make than bytes in hex. */
function nonce(): string {
  const uuid = crypto.randomUUID();
  return uuid.slice(0, 8) + uuid.slice(-12);
}

/** With a mistake in the setting, the built-in rules decide, and `/health` reports it. */
function judgeOf(env: Env): Model | undefined {
  try {
    return modelIn(env);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    logOf(env).fault(undefined, new Refused("internal-error", error.message));
    return undefined;
  }
}

/** The real database, log, clock and randomness, in the Worker and in a Node process alike. */
export function platformOf(env: Env): Platform {
  return {
    db: connect(env),
    log: logOf(env),
    judge: judgeOf(env),
    now: Date.now,
    nonce,
    after(milliseconds, wake) {
      const timer = setTimeout(wake, milliseconds);
      return () => clearTimeout(timer);
    },
  };
}
