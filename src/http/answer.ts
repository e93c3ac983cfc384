import type { KeyHolder } from "../../schema/caller.ts";
import { checkRoute, checkSession } from "./access.ts";
import type { Endpoint } from "./endpoint.ts";
import { parseBody, parseQuery, validate } from "./input.ts";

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
  const input = { query, body: route.body && validate(route.body, json) };
  checkSession(caller.key, input, route.access);
  return route.handle(caller, input);
}
