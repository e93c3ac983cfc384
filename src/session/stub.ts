import type { CallOutcome, Operation, Operations } from "../../schema/call.ts";
import type { Caller } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";
import { unavailable } from "../store/database.ts";
import { callOf } from "./calls.ts";
import { addressOf } from "./hash.ts";

const TRIES = 3;
const FIRST_BACKOFF_MS = 100;

/** Makes a call on one of the caller's sessions. It throws `Refused` where the session refuses. */
export async function callSession<O extends Operation>(
  caller: Caller,
  session: string,
  hook: O,
  body: Operations[O]["body"],
): Promise<Operations[O]["answer"]> {
  const address = addressOf(caller.tenant, session);
  const call = callOf(hook, body, caller);
  // A stub that has thrown stays broken, so each try takes a new one.
  const outcome = await withRetries(() =>
    caller.env.SESSIONS.getByName(address.key).call(address, call),
  );
  if ("answer" in outcome) return outcome.answer;
  const { code, detail, ...more } = outcome.refusal;
  throw new Refused(code, detail, more);
}

async function withRetries<O extends Operation>(
  send: () => Promise<CallOutcome<O>>,
): Promise<CallOutcome<O>> {
  for (let tries = 1; ; tries++) {
    try {
      return await send();
    } catch (error) {
      const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean };
      if (overloaded) {
        throw new Refused("session-busy", "This session is overloaded.", { retryAfterSeconds: 1 });
      }
      if (!retryable || tries === TRIES) {
        throw unavailable("The session did not answer. Try again.", error);
      }
      await pauseAfter(tries);
    }
  }
}

/** An object that was reset needs a moment. Jitter keeps its callers from returning together. */
function pauseAfter(tries: number): Promise<void> {
  const longest = FIRST_BACKOFF_MS * 2 ** (tries - 1);
  return new Promise((resolve) => setTimeout(resolve, longest * (0.5 + Math.random() / 2)));
}
