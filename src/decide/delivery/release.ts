import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { Refused } from "../../../schema/refused.ts";
import { sameRoute, userAt } from "../../../schema/routes.ts";
import type { Completion, MessageRecord, WithheldRecord } from "../../../schema/state.ts";
import { findingsId, rowView } from "../../../schema/views.ts";
import type { Draft } from "../draft.ts";
import { conflict, invalidField } from "../refusals.ts";
import { resultOf } from "../runs/runs.ts";
import { move } from "../runs/states.ts";
import { clearMadeGood } from "./failures.ts";
import { asReply } from "./replies.ts";
import { type NewRow, record } from "./rows.ts";

export function release(draft: Draft, { body }: Call<"release">): Answer<"release"> {
  const kept = draft.recall("withheld", body.id) ?? completionNamed(draft, body.id);
  if (!kept || ("reason" in kept && kept.reason === "silent")) {
    throw new Refused("not-found", "No text is withheld under this id in this session.");
  }
  if (body.to && !userAt(body.to) && !("to" in kept && kept.to && sameRoute(body.to, kept.to))) {
    throw invalidField("/to/channelType", 'is "agent", which reaches another agent and no user');
  }
  const released = draft.recall("messages", kept.releasedAs);
  if (released) {
    if (body.to && !sameRoute(body.to, released.to)) throw conflict("id");
    return { delivery: rowView(released), replayed: true };
  }
  const row =
    "reason" in kept ? releaseText(draft, kept, body) : releaseFindings(draft, kept, body);
  draft.note("deliver", "release");
  return { delivery: rowView(row), replayed: false };
}

function releaseText(draft: Draft, kept: WithheldRecord, body: Body<"release">): MessageRecord {
  const { text, kind, files, payload, round } = kept;
  const row = send(draft, body.to ?? kept.to, { text, kind, files, payload, round });
  draft.change("withheld", kept, { releasedAs: row.id, attentionAt: null });
  clearMadeGood(draft, round);
  return row;
}

/**
 * Finds the completion with this `releaseId`. One that is still held or announced cannot be
 * released, because a round is going to tell it.
 */
function completionNamed(draft: Draft, id: string): Completion | undefined {
  const entry = Number(id.split("-").at(-1));
  if (!Number.isSafeInteger(entry) || id !== findingsId(entry)) return undefined;
  draft.search({ kind: "completion", entry });
  const completion = draft.all("completions").find((one) => one.entry === entry);
  const isOnItsWay = completion?.state === "held" || completion?.state === "announced";
  return completion?.findings && (!isOnItsWay || completion.releasedAs) ? completion : undefined;
}

function releaseFindings(
  draft: Draft,
  completion: Completion,
  body: Body<"release">,
): MessageRecord {
  const origin = userAt(resultOf(draft, completion)?.run.origin);
  const row = send(draft, body.to ?? origin, { text: completion.findings, round: null });
  draft.change("completions", completion, { releasedAs: row.id });
  if (completion.state === "abandoned") {
    const grounds = { rule: "released", replies: [asReply(row)] };
    move(draft, completion, { action: "settle", reason: "untold", grounds });
  }
  return row;
}

function send(
  draft: Draft,
  to: Route | null | undefined,
  content: Omit<NewRow, "to" | "source">,
): MessageRecord {
  if (!to) throw invalidField("/to", "is required: this text had no route");
  return record(draft, { ...content, to, source: "release" });
}
