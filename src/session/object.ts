import { DurableObject } from "cloudflare:workers";
import type { Call, CallOutcome } from "../../schema/call.ts";
import type { Env } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";
import type { SessionAddress } from "../../schema/state.ts";
import { platformOf } from "./platform.ts";
import { SessionQueue } from "./session.ts";

/**
 * The Durable Object that receives all calls for one session. It stores nothing itself, so the
 * platform may discard it between any two calls.
 */
export class SessionObject extends DurableObject<Env> {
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
