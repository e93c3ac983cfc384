import type { Key } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";

/**
 * Says which read keys and session keys may call a route. A full key always may, and by default no
 * other key does.
 *
 * @example access: { readOnly: true } // It reads the whole tenant.
 *
 * @example access: { session: ({ body }) => body.session } // It changes one session.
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

/**
 * Refuses a key that may never call this route. It runs before validation, so that the caller hears
 * of that first, and not of a fault in its body.
 */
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
