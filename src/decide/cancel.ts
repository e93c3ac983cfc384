import type { Call } from "../../schema/call.ts";
import { limits } from "../../schema/constants.ts";
import type { Answer, Body } from "../../schema/hooks/index.ts";
import type { Route } from "../../schema/message.ts";
import { sameRoute } from "../../schema/routes.ts";
import type { Draft } from "./draft.ts";
import { announcesOf } from "./runs/announces.ts";
import { cancelRuns } from "./runs/cancel.ts";
import { handOutDue } from "./runs/due.ts";
import { putLine } from "./sending/lines.ts";
import { advance } from "./sending/next.ts";
import { cancelRound } from "./turns/cancel.ts";
import { cancelInbound } from "./turns/inbound.ts";
import { noteStopped, openRound, stoppedRound } from "./turns/lock.ts";

export function cancel(draft: Draft, { body, fingerprint }: Call<"cancel">): Answer<"cancel"> {
  const earlier = draft.find("cancels", fingerprint);
  if (earlier) {
    const completions = draft.recallAll("completions", earlier.madeDue);
    return { announces: announcesOf(draft, completions, true), replayed: true };
  }

  const place = draft.enter();
  draft.note("cancel", "cancel");
  const atWork = openRound(draft) ?? stoppedRound(draft);
  const runs = [...new Set([...body.runs, ...(body.all ? unfinishedRuns(draft, body) : [])])];
  const rounds = [...new Set([body.round, body.all ? lockHolder(draft, body) : undefined])].flatMap(
    (id) => id ?? [],
  );
  // Cancel the runs before the rounds. Otherwise the rounds' results would be announced again, and
  // then cancelled at once.
  cancelRuns(draft, runs);
  const returned = rounds.flatMap((id) => cancelRound(draft, id));
  if (body.all && atWork && rounds.includes(atWork.id)) noteStopped(draft, atWork);
  cancelInbound(draft, body.inbound ?? [], body.origin ?? null);
  if (body.all) stopLines(draft, body);
  const reopened = draft.session.lines.flatMap(({ to }) => advance(draft, to).reopened);

  const due = [...returned, ...reopened, ...handOutDue(draft)];
  const madeDue = due.map(({ id }) => id);
  draft.put("cancels", { id: fingerprint, ...place, round: rounds[0] ?? null, runs, madeDue });
  return { announces: announcesOf(draft, due, false), replayed: false };
}

function isInScope(route: Route | null | undefined, { origin }: Body<"cancel">): boolean {
  return !origin || (route !== null && route !== undefined && sameRoute(route, origin));
}

function lockHolder(draft: Draft, body: Body<"cancel">): string | undefined {
  const round = draft.recall("rounds", draft.session.lockRound);
  return isInScope(round?.origin, body) ? round?.id : undefined;
}

/** The runs that may still bring their user something. One that timed out may yet report. */
function unfinishedRuns(draft: Draft, body: Body<"cancel">): string[] {
  draft.search({ kind: "unfinished-runs", limit: limits.listLength });
  return draft
    .all("runs")
    .filter((run) => !run.cancelled && run.replacedBy === null && isInScope(run.origin, body))
    .filter((run) => run.lastSuccess === null || run.unsettled.length > 0)
    .map(({ id }) => id);
}

function stopLines(draft: Draft, body: Body<"cancel">): void {
  for (const line of draft.session.lines.filter(({ to }) => isInScope(to, body))) {
    putLine(draft, { ...line, stoppedSeq: draft.session.lastSeq });
  }
}
