import { limits } from "../../../schema/constants.ts";
import type { Answer, Body, Input } from "../../../schema/hooks/index.ts";
import type { Policy } from "../../../schema/policy.ts";
import { Refused } from "../../../schema/refused.ts";
import { endOfTurn } from "../../decide/turns/end-of-turn.ts";
import type { Judge } from "../../judge/judge.ts";
import { hasRow } from "../aliases.ts";
import { toMessage, toPolicy, toText, toWord } from "./bodies.ts";
import { localId } from "./id.ts";
import { exactJudge } from "./judge.ts";
import { exactRoute, toRoutes } from "./routes.ts";
import { type KnownRound, SCRATCH_ROUND, scratchDraft } from "./scratch.ts";

type EndInput = Input<"end-of-turn">;
type Ended = Answer<"end-of-turn">;

/** `end-of-turn` without the service. */
export function decideTurn(call: EndInput, known: KnownRound, judge = exactJudge): Promise<Ended> {
  const chosen = toPolicy(call.policy);
  // A nudge sets a text aside, and only the service can keep it safe while the model runs again.
  const bareText = chosen.bareText === "nudge" ? "deliver" : chosen.bareText;
  // An origin that is given but inexact must not fall back on another.
  const origin = call.origin ? exactRoute(call.origin) : known.origin;
  const answer = run(toBody(call), { ...known, origin }, { ...chosen, bareText }, judge);
  return withLocalIds(call, answer);
}

function run(body: Body<"end-of-turn">, known: KnownRound, policy: Policy, judge: Judge): Ended {
  try {
    const call = { hook: "end-of-turn", body, policy, fingerprint: "", size: 0 } as const;
    return endOfTurn(scratchDraft(known, policy, judge), call);
  } catch (error) {
    if (!(error instanceof Refused) || policy.maxLength === undefined) throw error;
    // The text would make more than `limits.parts` parts. It goes whole rather than not at all.
    return run(body, known, { ...policy, maxLength: undefined }, judge);
  }
}

/** It lists no runs, since their findings are at the service, which checks them once it is back. */
function toBody(call: EndInput): Body<"end-of-turn"> {
  const sent = (call.sent ?? []).filter(({ to }) => to).slice(-limits.listLength);
  return {
    session: "",
    round: SCRATCH_ROUND,
    text: toText(call.text),
    destinations: toRoutes(call.destinations ?? {}),
    sent: sent.map((message) => ({ ...toMessage(message), state: toWord(message.state) })),
    announces: [],
    attempt: call.attempt ?? 1,
    interrupted: call.interrupted ?? undefined,
    isFixed: call.isFixed ?? undefined,
    errorText: call.errorText ?? undefined,
  };
}

/** Gives each text an id that any process would give it, and drops the scratch session's numbers. */
async function withLocalIds({ session, round }: EndInput, answer: Ended): Promise<Ended> {
  const ids = new Map<string, string>();
  const texts = [...answer.deliveries.filter(hasRow), ...answer.withheld];
  for (const [position, { id, to, text }] of texts.entries()) {
    ids.set(id, await localId(session, round, position, JSON.stringify(to), text));
  }
  const local = (id: string): string => ids.get(id) ?? id;
  return {
    ...answer,
    deliveries: answer.deliveries.map((one) =>
      hasRow(one) ? { ...one, id: local(one.id), seq: 0 } : one,
    ),
    withheld: answer.withheld.map((one) => ({
      ...one,
      id: local(one.id),
      evidence: one.evidence.map(local),
    })),
    snapshotSeq: 0,
  };
}
