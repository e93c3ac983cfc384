// What an operator should weigh before releasing a text. Each list has the gravest first.
import { userAt } from "../../schema/routes.ts";
import type { Completion, MessageRecord, WithheldRecord } from "../../schema/state.ts";
import type { Caution } from "../../schema/timeline.ts";
import { STANDING } from "../decide/delivery/evidence.ts";
import { type Link, standInForAll } from "../decide/delivery/stand-ins.ts";
import type { NamedRun } from "../store/references.ts";

const BY_REASON: Record<WithheldRecord["reason"], Caution | undefined> = {
  duplicate: undefined,
  silent: undefined,
  "too-many": undefined,
  "no-origin": "not-a-reply",
  scratchpad: "not-a-reply",
  private: "not-a-reply",
  hidden: "not-a-reply",
  "model-error": "error-report",
  nudged: "other-answer",
  cancelled: "cancelled",
  "unknown-destination": "for-someone-else",
  undeliverable: "for-parent",
  untold: "for-parent",
  declined: "for-parent",
  "late-findings": "for-parent",
};

const REPEATS: WithheldRecord["reason"][] = ["duplicate", "scratchpad"];

function applying(...cautions: (Caution | false | undefined)[]): Caution[] {
  return cautions.flatMap((caution) => caution || []);
}

export function cautionsForText(
  { reason, rule, evidence, to }: WithheldRecord,
  rowOf: (id: string) => Link | undefined,
): Caution[] {
  const forAgent = to !== null && !userAt(to) && "for-subagent";
  if (standInForAll(evidence, rowOf))
    return applying("made-good", forAgent, !REPEATS.includes(reason) && BY_REASON[reason]);
  const stands = evidence.every((id) => STANDING.includes(rowOf(id)?.state ?? "unknown"));
  const isRepeat = REPEATS.includes(reason) && evidence.length > 0 && stands;
  return applying(
    isRepeat && (rule === "twin" ? "other-answer" : "already-said"),
    forAgent || BY_REASON[reason],
  );
}

export function cautionsForRow({ state, reopened }: MessageRecord): Caution[] {
  return applying(state === "unknown" && "may-have-arrived", reopened.length > 0 && "owed-again");
}

/** `closedAs` is the reason of the decision that skipped or settled the result, if one has. */
export function cautionsForFindings(
  { status, description, restsOn }: Completion,
  run: NamedRun | undefined,
  closedAs: string | undefined,
): Caution[] {
  const isNested = run?.parent || (description ?? run)?.requesterIsSubagent;
  return applying(
    restsOn.length > 0 && "already-said",
    (closedAs === "superseded" || (status !== "ok" && !!run?.replacedBy)) && "superseded",
    run?.cancelled && "cancelled",
    status !== "ok" && "error-report",
    isNested ? "for-subagent" : status === "ok" && "for-parent",
  );
}
