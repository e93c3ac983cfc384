import type { Answer, Input } from "../../../schema/hooks/index.ts";
import { messages } from "../../decide/delivery/messages.ts";
import { toMessage, toPolicy } from "./bodies.ts";
import { exactJudge } from "./judge.ts";
import { toRoutes } from "./routes.ts";
import { type KnownRound, SCRATCH_ROUND, scratchDraft } from "./scratch.ts";

/** `messages` without the service. */
export function decideMessage(call: Input<"messages">, known: KnownRound): Answer<"messages"> {
  const policy = toPolicy(call.policy);
  const message = toMessage(call);
  // The journal keeps a message as it was cleaned, so a repeated call is cleaned to compare it.
  const earlier = known.messages.find(({ id }) => id === message.id);
  const draft = scratchDraft(earlier ? { ...known, messages: [] } : known, policy, exactJudge);
  const destinations = toRoutes(call.destinations ?? {});
  // Here a sender only asks for parts, since the scratch session keeps no line.
  const sender = call.sender ? { id: "", leaseSeconds: 0 } : undefined;
  const body = {
    ...message,
    sender,
    destinations,
    session: "",
    round: SCRATCH_ROUND,
  };
  const scratchCall = { hook: "messages", body, policy, fingerprint: "", size: 0 } as const;
  const { seq, state, ...answer } = messages(draft, scratchCall);
  const isReplay = earlier !== undefined && earlier.text === answer.text;
  return isReplay ? { ...answer, state: earlier.state, replayed: true } : answer;
}
