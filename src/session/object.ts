import { DurableObject } from "cloudflare:workers";
import type { Call, CallOutcome } from "../../schema/call.ts";
import { Refused } from "../../schema/problem.ts";
import type { Variables } from "../../schema/settings.ts";
import type { SessionAddress } from "../../schema/state.ts";
import { connect } from "../store/database.ts";
import { consoleLog } from "./log.ts";
import { type Platform, SessionQueue } from "./session.ts";

/** A UUID's first and last parts are wholly random, and it is cheaper to make than bytes in hex. */
function nonce(): string {
  const uuid = crypto.randomUUID();
  return uuid.slice(0, 8) + uuid.slice(-12);
}

function platformOf(variables: Variables): Platform {
  return {
    db: connect(variables),
    log: consoleLog,
    now: Date.now,
    nonce,
    after(milliseconds, wake) {
      const timer = setTimeout(wake, milliseconds);
      return () => clearTimeout(timer);
    },
  };
}

/**
 * The Durable Object that receives all calls for one session. It stores nothing itself, so the
 * platform may discard it between any two calls.
 */
export class SessionObject extends DurableObject<Variables> {
  #session: SessionQueue | undefined;

  async call(address: SessionAddress, call: Call): Promise<CallOutcome> {
    try {
      this.#session ??= new SessionQueue(address, platformOf(this.env));
    } catch (error) {
      if (error instanceof Refused) return { refusal: error.refusal };
      throw error;
    }
    return this.#session.call(call);
  }
}
