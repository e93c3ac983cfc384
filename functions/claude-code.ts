import type { Operations } from "../schema/call.ts";
import type { Caller } from "../schema/caller.ts";
import { answer, event, type HookQuery, isHandled, query, request } from "../schema/claude-code.ts";
import { type Answer, type Hook, hooks } from "../schema/hooks/index.ts";
import { type ProblemCode, Refused } from "../schema/problem.ts";
import { id } from "../schema/values.ts";
import { answerEvent } from "../src/hosts/claude-code/index.ts";
import type { ClaudeSession } from "../src/hosts/claude-code/session.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { validate } from "../src/http/input.ts";
import { addressOf } from "../src/session/hash.ts";
import { logOf } from "../src/session/log.ts";
import { callSession } from "../src/session/stub.ts";
import { connect, type Database } from "../src/store/database.ts";
import {
  readAwaitedRuns,
  readChats,
  readLatestRound,
  readLatestRun,
  readOwedRuns,
  readPendingSends,
  readRun,
} from "../src/store/facts.ts";

/** Claude Code's events cause these refusals in ordinary use, so they are not logged as faults. */
const EXPECTED: ProblemCode[] = ["not-found", "round-in-progress", "idempotency-conflict"];

export const claudeCode = endpoint({
  method: "post",
  path: "/v1/hosts/claude-code",
  summary: "Answer one of Claude Code's own hook events",
  query,
  body: request,
  foreign: true,
  answer,
  access: { session: ({ body }) => id.safeParse(body.session_id).data },
  async handle(caller, { query, body }) {
    if (!isHandled(body)) return {};
    const known = validate(event, body);
    return answerEvent(sessionFor(caller, known.session_id, query), known);
  },
});

function sessionFor(caller: Caller, id: string, query: HookQuery): ClaudeSession {
  const address = addressOf(caller.tenant, id);
  const database = (): Database => connect(caller.env);

  /**
   * Returns undefined on any fault. The mapping then lets Claude Code carry on as if there were no
   * hook.
   */
  async function attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      const code = error instanceof Refused ? error.refusal.code : "internal-error";
      if (!EXPECTED.includes(code)) logOf(caller.env).fault(address, error);
      return undefined;
    }
  }

  return {
    id,
    query,
    silentTokens: caller.policy.silentTokens,
    call: (hook, input) => attempt(() => callHook(caller, id, hook, input)),
    operate: (operation, body) => attempt(() => callSession(caller, id, operation, body)),
    latestRound: (promptId) => attempt(() => readLatestRound(database(), address, promptId)),
    run: (run) => attempt(() => readRun(database(), address, run)),
    latestRun: (agentId) => attempt(() => readLatestRun(database(), address, agentId)),
    chats: () => attempt(() => readChats(database(), address)),
    awaitedRuns: () => attempt(() => readAwaitedRuns(database(), address)),
    pendingSends: () => attempt(() => readPendingSends(database(), address)),
    owedRuns: () => attempt(() => readOwedRuns(database(), address)),
  };
}

/**
 * Validates the input with the hook's own schema, so that its limits and defaults hold here too.
 */
function callHook<H extends Hook>(
  caller: Caller,
  session: string,
  hook: H,
  input: object,
): Promise<Answer<H>> {
  const { request } = hooks[hook];
  // With a name, its pending sends are never offered to another host that polls the outbox.
  const host = "host" in request.shape ? { host: "claude-code" } : {};
  const body = validate<unknown>(request, { ...input, ...host, session });
  return callSession(caller, session, hook, body as Operations[H]["body"]) as Promise<Answer<H>>;
}
