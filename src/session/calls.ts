import type { Call, Operation, Operations } from "../../schema/call.ts";
import { type Policy, resolvePolicy } from "../../schema/policy.ts";
import { fingerprintOf } from "./hash.ts";

type BodyOf<O extends Operation> = Operations[O]["body"];

const allButPolicy = (body: object): object => ({ ...body, policy: undefined });

/**
 * For each hook, the fields that must be equal for a repeated call to count as a replay. The
 * operations that are not listed need no fingerprint.
 */
const contentOf: { [O in Operation]?: (body: BodyOf<O>) => object } = {
  "round-start": ({ origin, inbound, announces }) => ({ origin, inbound, announces }),
  messages: allButPolicy,
  // Version 0.1.0 filled in a `sent` message's default state before hashing. Do the same, so that
  // the calls which it stored still match their replays.
  "end-of-turn": (body) => ({
    ...allButPolicy(body),
    sent: body.sent.map((message) => ({ ...message, state: message.state ?? "delivered" })),
  }),
  spawn: (body) => ({ ...allButPolicy(body), leaseSeconds: undefined }),
  cancel: ({ round, runs }) => ({ round, runs: [...new Set(runs)].sort() }),
  "completion-announce": ({ status, findings }) => ({ status, findings }),
};

/**
 * Builds the call for a session from a validated body: it resolves the policy and takes the
 * fingerprint.
 */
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
