// Bare text is the part of a turn's text that stands outside its `<message>` blocks.
import type { Route } from "../../../schema/message.ts";
import { userAt } from "../../../schema/routes.ts";
import type { WithheldRecord } from "../../../schema/state.ts";
import type { ParsedTurn } from "../../text/blocks.ts";
import type { Reply } from "../delivery/replies.ts";
import { keepHidden, rowsOf, withhold } from "../delivery/rows.ts";
import type { Grounds } from "../delivery/wording.ts";
import { listedResults } from "../runs/listed.ts";
import { readBareText } from "./scratchpad.ts";
import { hasAnswer } from "./standing.ts";
import { deliver, keepBack, repeatedBy, type TurnEnd } from "./turn-end.ts";
import { answeredByTwin } from "./twins.ts";
import { isUnanswered } from "./unanswered.ts";

/** Bare text that the user is owed. */
export interface OwedText {
  to: Route;
  text: string;
  rule: string | null;
}

/** Stores what cleaning took out of the text, where it may have been meant for the user. */
export function keepCleanedOut(turn: TurnEnd, { hidden, remarks, error }: ParsedTurn): void {
  const { draft, round } = turn;
  keepHidden(draft, hidden, { to: round.origin, round: round.id });
  if (remarks.length > 0) keepBack(turn, "private", round.origin, remarks.join("\n\n"));
  if (!error) return;
  const fields = { reason: "model-error", to: round.origin, text: error, round: round.id } as const;
  // An unanswered round is listed as itself, and an owed result is offered again.
  const isMadeUpFor =
    round.inbound.length > 0 ? isUnanswered(draft, round) : listedResults(draft, round).length > 0;
  turn.withheld.push(withhold(draft, isMadeUpFor ? { ...fields, attentionAt: null } : fields));
}

function nudgedText({ draft, round }: TurnEnd): WithheldRecord | undefined {
  const kept = draft.recall("withheld", round.nudged);
  return kept?.releasedAs === null ? kept : undefined;
}

/** This attempt's bare text or, where a nudge brought nothing at all, the first attempt's. */
function bareTextOf(turn: TurnEnd, { blocks, bare }: ParsedTurn): string {
  if (bare !== "" || blocks.length > 0) return bare;
  const first = nudgedText(turn);
  return first && !hasAnswer(turn.draft, turn.round) ? first.text : "";
}

/**
 * Withholds the bare text for the first reason that applies. If none does, returns it as owed to
 * the origin. `carriers` are the replies that hold the texts of the turn's blocks.
 */
export function owedUnlessWithheld(
  turn: TurnEnd,
  parsed: ParsedTurn,
  carriers: Reply[],
): OwedText | undefined {
  const { round, policy } = turn;
  const text = bareTextOf(turn, parsed);
  const withholdAs = (reason: WithheldRecord["reason"], grounds?: Grounds): undefined => {
    keepBack(turn, reason, round.origin, text, grounds);
  };
  if (text === "") return undefined;
  if (round.cancelled) return withholdAs("cancelled");
  if (carriers.length > 0)
    return withholdAs("scratchpad", { rule: "beside-block", replies: carriers });
  const isMuted = parsed.bare !== "" && parsed.bareHasToken && policy.tokenWithText === "withhold";
  if (isMuted) return withholdAs("private", { rule: "beside-token", replies: [] });
  const to = userAt(round.origin);
  if (!to) return withholdAs("no-origin");

  const twin = answeredByTwin(turn, round, to, text);
  if (twin) return withholdAs("duplicate", twin);
  const { isScratchpad, grounds } = readBareText(turn, to, text);
  if (isScratchpad) return withholdAs("scratchpad", grounds);
  const repeated = repeatedBy(turn, to, text);
  if (repeated) return withholdAs("duplicate", repeated);
  if (policy.bareText === "private") return withholdAs("private");
  return { to, text, rule: grounds?.rule ?? null };
}

export function deliverBare(turn: TurnEnd, owed: OwedText): void {
  const [row] = rowsOf(deliver(turn, { source: "bare", ...owed }));
  const first = nudgedText(turn);
  if (row && first?.text === owed.text)
    turn.draft.change("withheld", first, { releasedAs: row.id });
}

/**
 * Withholds the text during a nudge. It is kept because the second attempt may bring nothing, or
 * never end.
 */
export function setAside({ draft, round }: TurnEnd, { to, text }: OwedText): void {
  const kept = withhold(draft, { to, text, reason: "nudged", round: round.id });
  draft.change("rounds", round, { nudged: kept.id });
}
