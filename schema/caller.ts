import type { Call, CallOutcome, Operation } from "./call.ts";
import type { JudgeFunction } from "./judge.ts";
import type { Policy } from "./policy.ts";
import type { KeyScope, Variables } from "./settings.ts";
import type { SessionAddress } from "./state.ts";

interface SessionStub {
  call<O extends Operation>(address: SessionAddress, call: Call<O>): Promise<CallOutcome<O>>;
}

/** Where the lines of the service's log go. */
export interface Output {
  log(line: string): void;
  error(line: string): void;
}

/** What the service runs on: the Worker's bindings, or their like in a Node process. */
export interface Env extends Variables {
  /** The console by default. Inside a host the console is not ours to write to. */
  OUTPUT?: Output;
  /** A host's own function, in place of `REPLYONCE_JUDGE`. */
  JUDGE?: JudgeFunction;
  /** See `subrequestsOf`. */
  SUBREQUESTS?: number | string;
  /** Stands in for `Response.json`, where the caller is in the same process. */
  RESPOND?: (answer: unknown) => Response;
  SESSIONS: { getByName(name: string): SessionStub };
}

/** On whose behalf a session is called: a request, or one of the service's own jobs. */
export interface Caller {
  env: Env;
  tenant: string;
  /** The deployment's defaults, which a call's own `policy` overrides. */
  policy: Policy;
  /** The length of the request's body, in bytes. */
  size: number;
}

/** An entry of `REPLYONCE_KEYS`. */
export interface TenantKey {
  tenant: string;
  scope: KeyScope;
  secret: string;
}

export type Key = TenantKey | { tenant: string; scope: "session"; session: string };

/** A signature that has been verified, in the form in which it is remembered. */
export interface Signature {
  signedAt: number;
  /** A hash of the signature. */
  id: string;
  /** A hash of the method and URL that it came with. */
  request: string;
}

/** Who is making a request, once their key has been checked. */
export interface KeyHolder extends Caller {
  key: Key;
  /** Absent where the key came as a bearer token. */
  signature?: Signature;
}
