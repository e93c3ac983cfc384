import type { KeyHolder } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";
import { checkRoute, checkSession } from "./access.ts";
import type { Endpoint } from "./endpoint.ts";
import { parseBody, parseQuery, validate } from "./input.ts";
import { withReleasedTimes } from "./released-times.ts";

/** Checks a call's access and its input, and has its route handle it. */
export async function answerCall(
  route: Endpoint,
  caller: KeyHolder,
  request: Request,
  bytes: Uint8Array,
): Promise<unknown> {
  checkRoute(caller.key, route.access);
  const query = route.query && validate(route.query, parseQuery(request.url));
  const json = route.body && parseBody(bytes, { checkLists: !route.foreign });

  function handle(given: unknown): Promise<unknown> {
    const input = { query, body: route.body && validate(route.body, given) };
    checkSession(caller.key, input, route.access);
    return route.handle(caller, input);
  }

  try {
    return await handle(json);
  } catch (error) {
    // The stored call may be from version 0.1.0, which read some times differently. Try again with
    // that reading. The id is known to be stored, so this can only replay and never act twice.
    const isConflict = error instanceof Refused && error.refusal.code === "idempotency-conflict";
    const asReleased = isConflict && json && withReleasedTimes(json);
    if (asReleased) return handle(asReleased);
    throw error;
  }
}
