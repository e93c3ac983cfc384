import type { Call } from "../../schema/call.ts";
import type { Draft } from "./draft.ts";
import { blankSession } from "./state.ts";

export function erase(draft: Draft, { body }: Call<"erase">): { erased: boolean } {
  const { key, tenant, version, lastEntry, activeAt } = draft.session;
  if (lastEntry === 0 || activeAt > (body.idleSince ?? Infinity)) return { erased: false };
  draft.update(blankSession(key, tenant, version));
  draft.changes.erase = true;
  return { erased: true };
}
