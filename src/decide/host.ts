// A session belongs to the first host that names itself in it. Only that host recovers it.
import type { Call } from "../../schema/call.ts";
import type { Draft } from "./draft.ts";
import { named } from "./quoting.ts";
import { invalidField } from "./refusals.ts";

export function noteHost(draft: Draft, { hook, body }: Call): void {
  const host = "host" in body ? body.host : undefined;
  const owner = draft.session.host;
  if (hook === "outbox" || host === undefined || host === owner) return;
  if (owner !== null) {
    const detail = `this session belongs to ${named(owner)}. Give each host sessions of its own`;
    throw invalidField("/host", detail);
  }
  draft.update({ host });
}
