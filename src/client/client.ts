import type { Answer, Input } from "../../schema/hooks/index.ts";
import type { PolicyInput } from "../../schema/policy.ts";
import type { QueryInput, ReadAnswer } from "../../schema/reads.ts";
import type { SessionKeyAnswer, SessionKeyInput } from "../../schema/session-keys.ts";
import { Aliases } from "./aliases.ts";
import { Connection } from "./connection.ts";
import type { Sending } from "./context.ts";
import { mergePolicies } from "./degraded/bodies.ts";
import { failOpenHooks } from "./fail-open/index.ts";
import { Journal } from "./journal.ts";
import { observingHooks } from "./observe.ts";
import { callRoute, createReads, eraseChat, type Reads } from "./reads.ts";
import { openRound, runRound } from "./round/index.ts";
import { OpenRounds } from "./round/open-rounds.ts";
import type { OpenRound, OpenRoundOptions, RoundOptions, RoundResult } from "./round/types.ts";
import { Announces } from "./sending/announces.ts";
import { drainOutbox } from "./sending/drain.ts";
import { SentIds } from "./sending/sent-ids.ts";
import type { DrainOptions, DrainResult } from "./sending/types.ts";
import { Transport, toJson } from "./transport.ts";
import type { ClientOptions, OpenHooks, Warning } from "./types.ts";

/**
 * The hooks, which decide locally where the service gives no answer, and the helpers built on them.
 *
 * @example
 * await client.runRound({ session, origin, inbound: message.id, send, runModel });
 */
export interface Client extends OpenHooks {
  readonly mode: "enforce" | "observe";
  /** Runs one turn: takes the lock, runs the model, sends what is due and reports the receipts. */
  runRound(options: RoundOptions): Promise<RoundResult>;
  /** The same in two calls, for a framework with hooks before and after its model. */
  openRound(options: OpenRoundOptions): Promise<OpenRound>;
  /** Sends what a crash or a rate limit left behind, and returns the announces that are due. */
  drainOutbox(options: DrainOptions): Promise<DrainResult>;
  /** The same hooks as plain calls in either mode, which throw a `ReplyonceError` on failure. */
  readonly strict: OpenHooks;
  /** Throws a `ReplyonceError` on failure, since only the service has the withheld text. */
  release(input: Input<"release">): Promise<Answer<"release">>;
  /** Takes an item off the attention list. Throws a `ReplyonceError` on failure. */
  dismiss(input: Input<"dismiss">): Promise<Answer<"dismiss">>;
  readonly read: Reads;
  /** Throws a `ReplyonceError` on failure. */
  erase(query: QueryInput<"erase">): Promise<ReadAnswer<"erase">>;
  /**
   * Erases everything of one chat from the service, and says in how many sessions it was. Throws a
   * `ReplyonceError` on failure.
   *
   * @example
   * await client.eraseChat({ channelType: "telegram", platformId: 7001 });
   */
  eraseChat(chat: QueryInput<"eraseChat">): Promise<{ sessions: number }>;
  /**
   * Pushes events again to a receiver that was given up on. Throws a `ReplyonceError` on failure.
   *
   * @example
   * const { waiting } = await client.resumeReceiver();
   */
  resumeReceiver(): Promise<ReadAnswer<"resumeReceiver">>;
  /** Makes a bearer key for one session alone. Throws a `ReplyonceError` on failure. */
  sessionKey(input: SessionKeyInput): Promise<SessionKeyAnswer>;
  /** Tells the service what it missed in an outage, and says whether nothing is left to tell. */
  flush(): Promise<boolean>;
}

/**
 * Make one for a process and keep it: it remembers outages, and what it has sent.
 *
 * @example
 * const client = createClient({ url: process.env.REPLYONCE_URL, key: process.env.REPLYONCE_KEY });
 */
export function createClient(options: ClientOptions): Client {
  const mode = readMode(options.mode);
  const transport = new Transport(options);
  const connection = new Connection(transport, options.onWarning ?? logWarning);
  const context = { transport, connection, journal: new Journal(), aliases: new Aliases() };
  const failOpen = failOpenHooks(context);
  const chosen = mode === "observe" ? observingHooks(failOpen, context) : failOpen;
  const hooks = withOptions(chosen, options);
  const rounds = new OpenRounds();
  let senderId: string | undefined;
  const sending: Sending = {
    context,
    hooks,
    mode,
    rateLimitWaitSeconds: readWait(options.rateLimitWaitSeconds),
    get senderId() {
      // A Worker may make its client at start-up, where it is given no random numbers.
      senderId ??= crypto.randomUUID();
      return senderId;
    },
    sentIds: new SentIds(),
    lines: new Map(),
    announces: new Announces(),
    rounds,
  };
  return {
    ...hooks,
    spawn: (input) => hooks.spawn(rounds.withOrigin(input)),
    cancel: async (input) => {
      // A cancel with an id may be an old one that is delivered again, and only the service knows.
      if ((input.id ?? undefined) === undefined) rounds.cancel(input);
      const decision = await hooks.cancel(input);
      if (!decision.replayed) rounds.cancel(input);
      return decision;
    },
    mode,
    runRound: (round) => runRound(sending, round),
    openRound: (round) => openRound(sending, round),
    drainOutbox: (query) => drainOutbox(sending, query),
    strict: withOptions(strictHooks(transport), options),
    release: (input) => transport.post("release", input),
    dismiss: (input) => transport.post("dismiss", input),
    read: createReads(transport),
    erase: (query) => {
      connection.forget(query.session);
      return callRoute(transport, "erase", query);
    },
    eraseChat: (chat) => eraseChat(transport, chat),
    resumeReceiver: () => callRoute(transport, "resumeReceiver"),
    sessionKey: (input) =>
      transport.request({
        method: "POST",
        path: "/v1/session-keys",
        body: toJson(input),
        expected: "key",
      }),
    flush: () => connection.flush(),
  };
}

function readWait(seconds = 10): number {
  if (seconds >= 0 && seconds < 60) return Number(seconds);
  throw new TypeError("replyonce: rateLimitWaitSeconds must be at least 0 and under 60");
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
    cancel: (input) => transport.post("cancel", input),
    receipts: (input) => transport.post("receipts", input),
    outbox: (input = {}) => transport.post("outbox", input),
  };
}

/** Adds the client's name and policy to each call that takes them. */
function withOptions(hooks: OpenHooks, { name, policy }: ClientOptions): OpenHooks {
  const named = <T extends object>(input: T): T => (name ? { host: name, ...input } : input);
  const add = <T extends { policy?: PolicyInput | null }>(input: T): T =>
    named({ ...input, policy: mergePolicies(policy, input.policy) });
  return {
    ...hooks,
    roundStart: (input) => hooks.roundStart(named(input)),
    messages: (input) => hooks.messages(add(input)),
    endOfTurn: (input) => hooks.endOfTurn(add(input)),
    spawn: (input) => hooks.spawn(named(input)),
    completionAnnounce: (input) => hooks.completionAnnounce(add(input)),
    outbox: (input = {}) => hooks.outbox(named(input)),
  };
}
