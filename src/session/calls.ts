import type { Call, Operation, Operations } from "../../schema/call.ts";
import { type Policy, resolvePolicy } from "../../schema/policy.ts";
import { fingerprintOf } from "./hash.ts";

type BodyOf<O extends Operation> = Operations[O]["body"];

/** Another process, under another policy, may repeat a call. */
const allButCaller = (body: object): object => ({
  ...body,
  policy: undefined,
  host: undefined,
  sender: undefined,
});

/**
 * For each hook, the fields that must be equal for a repeated call to count as a replay. The
 * operations that are not listed need no fingerprint.
 */
const contentOf: { [O in Operation]?: (body: BodyOf<O>) => object } = {
  "round-start": ({ origin, inbound, announces }) => ({ origin, inbound, announces }),
  messages: allButCaller,
  // Version 0.1.0 filled in a `sent` message's default state before hashing. Do the same, so that
  // the calls which it stored still match their replays.
  "end-of-turn": (body) => ({
    ...allButCaller(body),
    sent: body.sent.map((message) => ({ ...message, state: message.state ?? "delivered" })),
  }),
  spawn: (body) => ({ ...allButCaller(body), leaseSeconds: undefined }),
  // A stop that is delivered again names whatever is running by then, so only its id counts.
  cancel: ({ id, origin, round, runs, inbound }) =>
    id === undefined ? { round, runs: [...new Set(runs)].sort(), inbound, origin } : { id, origin },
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
