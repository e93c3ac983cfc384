import type { Key } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";

/**
 * Which narrow keys may call a route. A full key always may, and by default no other does.
 *
 * @example
 * access: { readOnly: true } // It reads the whole tenant.
 * access: { session: ({ body }) => body.session } // It changes one session.
 */
export interface Access<Input = unknown> {
  /** The route changes nothing, so a read key may call it. */
  readOnly?: boolean;
  /** The one session that a call touches, if there is one. That session's key may make the call. */
  session?(input: Input): string | undefined;
}

function forbid(detail: string): never {
  throw new Refused("forbidden", detail);
}

/** Comes before validation, so that a key which may never call the route is told just that. */
export function checkRoute(key: Key, access: Access = {}): void {
  if (key.scope === "read" && !access.readOnly) forbid("This key may only read.");
  if (key.scope === "session" && !access.session) {
    forbid(`This key is only for the hooks and reads of the session "${key.session}".`);
  }
}

export function checkSession<Input>(key: Key, input: Input, access: Access<Input> = {}): void {
  if (key.scope === "session" && access.session?.(input) !== key.session) {
    forbid(`This key is only for calls that name the session "${key.session}".`);
  }
}
