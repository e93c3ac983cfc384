import type { Answer, Hook, Input } from "../../schema/hooks/index.ts";
import type { PolicyInput } from "../../schema/policy.ts";
import type { ErrorCode } from "./error.ts";

/**
 * The options of `createClient`.
 *
 * @example
 * const options: ClientOptions = { url, key, policy: { maxLength: 4096 } };
 */
export interface ClientOptions {
  /** Where the service is, without `/v1`. */
  url: string;
  /** A key that starts with `whsec_` signs each call. Any other is a bearer token. */
  key: string;
  /** Names this host. Hosts that share a key need a name each, or they recover each other's replies. */
  name?: string;
  /** Under `observe` the service records its decisions, and none of them takes effect. */
  mode?: "enforce" | "observe";
  /** Sent with every call that takes one. A call's own fields win. */
  policy?: PolicyInput;
  /** The deadline of one call, its retries included. Default: 5,000. */
  timeoutMs?: number;
  /** Further tries within that deadline. Default: 2. */
  retries?: number;
  /** How long one reply waits out rate limits before the outbox takes it over. Default: 10. */
  rateLimitWaitSeconds?: number;
  /** Default: `console.warn`. */
  onWarning?: (warning: Warning) => void;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/**
 * A report of an outage or a refused call. It holds no message text and no key, so it is safe to log.
 *
 * @example
 * const onWarning = ({ code, message }: Warning) => logger.warn({ code }, message);
 */
export interface Warning {
  code: ErrorCode;
  message: string;
}

/**
 * A hook's answer, from the service or, where that failed, from the client.
 *
 * @example
 * const { action, degraded }: Decision<"messages"> = await client.messages(call);
 */
export type Decision<H extends Hook> = Answer<H> & {
  /** The service gave no answer, so the client made this one. */
  degraded?: true;
  /** In observe mode, what the service decided. */
  observed?: Answer<H>;
};

/** The hooks that the client can answer by itself. The other two act on what is stored. */
export type OpenHook = Exclude<Hook, "release" | "dismiss">;

/** The hooks that fail open, by their method names. */
export interface OpenHooks {
  roundStart(input: Input<"round-start">): Promise<Decision<"round-start">>;
  messages(input: Input<"messages">): Promise<Decision<"messages">>;
  endOfTurn(input: Input<"end-of-turn">): Promise<Decision<"end-of-turn">>;
  spawn(input: Input<"spawn">): Promise<Decision<"spawn">>;
  completionAnnounce(input: Input<"completion-announce">): Promise<Decision<"completion-announce">>;
  cancel(input: Input<"cancel">): Promise<Decision<"cancel">>;
  receipts(input: Input<"receipts">): Promise<Decision<"receipts">>;
  outbox(input?: Input<"outbox">): Promise<Decision<"outbox">>;
}

/**
 * An id may be a number, which counts as its digits. Pass one over 2^53 as a string.
 *
 * @example
 * const ids: Id[] = [7001, "1234567890123456789"];
 */
export type Id = string | number;
