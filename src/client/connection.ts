import type { Answer, Hook, Input } from "../../schema/hooks/index.ts";
import { Backlog } from "./backlog.ts";
import { Breaker } from "./breaker.ts";
import { type ErrorCode, expectReplyonceError, isRefusal, type ReplyonceError } from "./error.ts";
import { callRoute } from "./reads.ts";
import { type Transport, toJson } from "./transport.ts";
import type { Decision, Id, Warning } from "./types.ts";

const TRIES_BEFORE_DOUBT = 2;
const CALL_MAY_CAUSE: readonly ErrorCode[] = ["timeout", "internal-error", "bad-response"];

/** How one call is made, and what stands in for it when it fails. */
export interface Plan<H extends Hook> {
  hook: H;
  call: Input<H> & { session?: Id | null };
  ask(deadline: number): Promise<Answer<H>>;
  /** The answer where the service gives none. There is no error where it was not even asked. */
  decide(error?: ReplyonceError): Answer<H> | Promise<Answer<H>>;
  /** Tells the service later, given what the host was told. */
  catchUp?(told: Answer<H>, deadline: number): Promise<unknown>;
  /** Tidies up after a call that the service will never take. */
  afterRefusal?(told: Answer<H>, deadline: number): Promise<unknown>;
}

/** Makes calls that never fail: the service answers, or the client does and tells it later. */
export class Connection {
  readonly #transport: Transport;
  readonly #breaker: Breaker;
  readonly #backlog = new Backlog();

  constructor(transport: Transport, onWarning: (warning: Warning) => void) {
    this.#transport = transport;
    this.#breaker = new Breaker(onWarning);
  }

  async call<H extends Hook>(plan: Plan<H>): Promise<Decision<H>> {
    const { answer, error } = await this.attempt(plan.hook, plan.call, plan.ask);
    if (answer) return answer as Decision<H>;
    if (error && concernsOneCall(error)) this.#breaker.refused(plan.hook, error);
    const told = await plan.decide(error);
    this.#owe(plan, told, error !== undefined && isRefusal(error));
    return { ...told, degraded: true };
  }

  /** Asks once, and leaves it at that. It gives neither answer nor error while calls are paused. */
  async attempt<T>(
    hook: Hook,
    call: { session?: Id | null },
    ask: (deadline: number) => Promise<T>,
  ): Promise<{ answer?: T; error?: ReplyonceError }> {
    if (!this.#breaker.allows()) return {};
    try {
      const deadline = this.#transport.deadline();
      // The service judges by order, so what it missed of this session goes first.
      await this.#backlog.replay(call.session?.toString(), deadline);
      const answer = await ask(deadline);
      this.#breaker.succeeded();
      return { answer };
    } catch (thrown) {
      const error = expectReplyonceError(thrown);
      if (concernsOneCall(error)) this.#breaker.succeeded();
      else this.#breaker.failed(hook, error);
      return { error };
    }
  }

  /** Tells the service all that it missed, even during a pause. Says whether nothing is left. */
  async flush(): Promise<boolean> {
    await this.#backlog.replay(undefined, this.#transport.deadline()).catch(expectReplyonceError);
    return this.#backlog.isEmpty;
  }

  /** Whether the service has yet to be told of a call of this session. */
  owes(session: string): boolean {
    return this.#backlog.has(session);
  }

  /** Replaying an erased session's calls would bring its texts back. */
  forget(session: Id): void {
    this.#backlog.drop(String(session));
  }

  #owe<H extends Hook>(plan: Plan<H>, told: Answer<H>, refused: boolean): void {
    const steps = [refused ? undefined : plan.catchUp, plan.afterRefusal].flatMap(
      (step) => step ?? [],
    );
    if (steps.length === 0) return;
    let failures = 0;
    const replay = async (deadline: number): Promise<void> => {
      // A call that a healthy service keeps failing on would block its session for ever.
      const isLastTry = failures >= TRIES_BEFORE_DOUBT;
      if (isLastTry) await callRoute(this.#transport, "health", {}, deadline);
      try {
        for (const step of steps) if (await isTaken(step(told, deadline))) break;
        this.#breaker.succeeded();
      } catch (thrown) {
        const mayBeTheCall = CALL_MAY_CAUSE.includes(expectReplyonceError(thrown).code);
        if (mayBeTheCall) failures++;
        if (!(isLastTry && mayBeTheCall)) throw thrown;
      }
    };
    const characters = toJson(plan.call).length;
    this.#backlog.add({ session: String(plan.call.session), characters, replay });
  }
}

/** The service is well. One session's bad or busy call must not cut off the others. */
function concernsOneCall(error: ReplyonceError): boolean {
  return isRefusal(error) || error.code === "session-busy";
}

/** False where the service refuses the call, which is as final as taking it. */
async function isTaken(call: Promise<unknown>): Promise<boolean> {
  try {
    await call;
    return true;
  } catch (error) {
    if (isRefusal(expectReplyonceError(error))) return false;
    throw error;
  }
}
