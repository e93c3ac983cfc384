import type { Draft } from "./draft.ts";
import { blankSession } from "./state.ts";

export function erase(draft: Draft): { erased: boolean } {
  const { key, tenant, version, lastEntry } = draft.session;
  if (lastEntry === 0) return { erased: false };
  draft.update(blankSession(key, tenant, version));
  draft.changes.erase = true;
  return { erased: true };
}
