import type { Call, Operation, Operations } from "../../schema/call.ts";
import { type Policy, resolvePolicy } from "../../schema/policy.ts";
import { fingerprintOf } from "./hash.ts";

type BodyOf<O extends Operation> = Operations[O]["body"];

const allButPolicy = (body: object): object => ({ ...body, policy: undefined });

/** What must be equal for a call to be a replay. The other operations compare what they stored. */
const contentOf: { [O in Operation]?: (body: BodyOf<O>) => object } = {
  "round-start": ({ origin, inbound, announces }) => ({ origin, inbound, announces }),
  messages: allButPolicy,
  // Format 1 hashed a `sent` message with its default state, and its stored calls must still replay.
  "end-of-turn": (body) => ({
    ...allButPolicy(body),
    sent: body.sent.map((message) => ({ ...message, state: message.state ?? "delivered" })),
  }),
  spawn: allButPolicy,
  cancel: ({ round, runs }) => ({ round, runs: [...new Set(runs)].sort() }),
  "completion-announce": ({ status, findings }) => ({ status, findings }),
};

/** A validated body, made ready for a session. */
export function callOf<O extends Operation>(
  hook: O,
  body: BodyOf<O>,
  caller: { policy: Policy; size: number },
): Call<O> {
  const content = contentOf[hook]?.(body);
  const choices = "policy" in body ? body.policy : undefined;
  return {
    hook,
    body,
    policy: resolvePolicy(caller.policy, choices),
    fingerprint: content ? fingerprintOf(content) : "",
    size: caller.size,
  };
}
