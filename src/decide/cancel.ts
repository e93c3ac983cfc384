import type { Call } from "../../schema/call.ts";
import type { Answer } from "../../schema/hooks/index.ts";
import type { Draft } from "./draft.ts";
import { announcesOf } from "./runs/announces.ts";
import { cancelRuns } from "./runs/cancel.ts";
import { handOutDue } from "./runs/due.ts";
import { cancelRound } from "./turns/cancel.ts";

export function cancel(draft: Draft, { body, fingerprint }: Call<"cancel">): Answer<"cancel"> {
  const earlier = draft.find("cancels", fingerprint);
  if (earlier) {
    const completions = draft.recallAll("completions", earlier.madeDue);
    return { announces: announcesOf(draft, completions, true), replayed: true };
  }

  const { round = null, runs } = body;
  const place = draft.enter();
  draft.note("cancel", "cancel");
  // Cancel the runs before the round. Otherwise the round's results would be announced again, and
  // then cancelled at once.
  cancelRuns(draft, runs);
  const returned = round === null ? [] : cancelRound(draft, round);
  const due = [...returned, ...handOutDue(draft)];
  const madeDue = due.map(({ id }) => id);
  draft.put("cancels", { id: fingerprint, ...place, round, runs, madeDue });
  return { announces: announcesOf(draft, due, false), replayed: false };
}
