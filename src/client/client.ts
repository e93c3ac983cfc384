import type { Answer, Input } from "../../schema/hooks/index.ts";
import type { PolicyInput } from "../../schema/policy.ts";
import type { QueryInput, ReadAnswer } from "../../schema/reads.ts";
import type { SessionKeyAnswer, SessionKeyInput } from "../../schema/session-keys.ts";
import { Aliases } from "./aliases.ts";
import { Connection } from "./connection.ts";
import { Courier } from "./courier.ts";
import { mergePolicies } from "./degraded/rules.ts";
import { type DrainOptions, type DrainResult, drainOutbox } from "./drain.ts";
import { failOpenHooks } from "./fail-open.ts";
import { Journal } from "./journal.ts";
import { observingHooks } from "./observe.ts";
import { callRoute, createReads, type Reads } from "./reads.ts";
import { Round, type RoundOptions, type RoundResult } from "./round.ts";
import { Running } from "./running.ts";
import { Transport, toJson } from "./transport.ts";
import type { ClientOptions, OpenHooks, Warning } from "./types.ts";

export interface Client extends OpenHooks {
  readonly mode: "enforce" | "observe";
  /** The same hooks as plain calls in either mode, which throw a `ReplyonceError` on failure. */
  readonly strict: OpenHooks;
  /** Throws a `ReplyonceError` on failure, since only the service has the withheld text. */
  release(input: Input<"release">): Promise<Answer<"release">>;
  readonly read: Reads;
  /** Throws a `ReplyonceError` on failure. */
  erase(query: QueryInput<"erase">): Promise<ReadAnswer<"erase">>;
  /** Makes a bearer key for one session alone. Throws a `ReplyonceError` on failure. */
  sessionKey(input: SessionKeyInput): Promise<SessionKeyAnswer>;
  runRound(options: RoundOptions): Promise<RoundResult>;
  drainOutbox(options: DrainOptions): Promise<DrainResult>;
  /** Tells the service what it missed in an outage, and says whether nothing is left to tell. */
  flush(): Promise<boolean>;
}

/** Make one for a process and keep it: it remembers outages, and what it has sent. */
export function createClient(options: ClientOptions): Client {
  const mode = readMode(options.mode);
  const transport = new Transport(options);
  const connection = new Connection(transport, options.onWarning ?? logWarning);
  const context = { transport, connection, journal: new Journal(), aliases: new Aliases() };
  const failOpen = failOpenHooks(context);
  const chosen = mode === "observe" ? observingHooks(failOpen, context) : failOpen;
  const hooks = withPolicy(chosen, options.policy);
  const courier = new Courier(hooks);
  const running = new Running();
  return {
    ...hooks,
    spawn: (input) => hooks.spawn(running.withOrigin(input)),
    mode,
    strict: withPolicy(strictHooks(transport), options.policy),
    release: (input) => transport.post("release", input),
    read: createReads(transport),
    erase: (query) => {
      connection.forget(query.session);
      return callRoute(transport, "erase", query);
    },
    sessionKey: (input) =>
      transport.request({
        method: "POST",
        path: "/v1/session-keys",
        body: toJson(input),
        expected: "key",
      }),
    runRound: (round) => new Round(hooks, courier, running.watch(round)).run(),
    drainOutbox: (query) => drainOutbox(hooks, courier, query),
    flush: () => connection.flush(),
  };
}

/** A misspelt "observe" must not start enforcing. */
function readMode(written: string | undefined): Client["mode"] {
  const mode = written?.trim().toLowerCase() || "enforce";
  if (mode === "enforce" || mode === "observe") return mode;
  throw new TypeError('replyonce: the mode must be "enforce" or "observe"');
}

function logWarning({ message }: Warning): void {
  console.warn(message);
}

function strictHooks(transport: Transport): OpenHooks {
  return {
    roundStart: (input) => transport.post("round-start", input),
    messages: (input) => transport.post("messages", input),
    endOfTurn: (input) => transport.post("end-of-turn", input),
    spawn: (input) => transport.post("spawn", input),
    completionAnnounce: (input) => transport.post("completion-announce", input),
    receipts: (input) => transport.post("receipts", input),
    outbox: (input = {}) => transport.post("outbox", input),
  };
}

function withPolicy(hooks: OpenHooks, policy: PolicyInput | undefined): OpenHooks {
  const add = <T extends { policy?: PolicyInput | null }>(input: T): T => ({
    ...input,
    policy: mergePolicies(policy, input.policy),
  });
  return {
    ...hooks,
    messages: (input) => hooks.messages(add(input)),
    endOfTurn: (input) => hooks.endOfTurn(add(input)),
    completionAnnounce: (input) => hooks.completionAnnounce(add(input)),
  };
}
