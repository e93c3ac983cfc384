import { defaultPolicy } from "../../schema/constants.ts";
import { hooks } from "../../schema/hooks/index.ts";
import { decide } from "../../src/decide/index.ts";
import { blankSession, putAll } from "../../src/decide/state.ts";
import { createJudge } from "../../src/judge/index.ts";
import { callOf } from "../../src/session/calls.ts";
import { CHAT, destinations } from "../support/samples.ts";

export const START = Date.parse("2026-05-04T10:00:00.500Z");

/** Under this policy an untold result goes out at once, so one call shows how it was judged. */
export const RAW_FALLBACK = { fallback: "findings" };

/**
 * Feeds calls to the pure rules. Every record stays in the state, so no lookup is ever needed.
 * `model` has the `verdicts` so far, and collects the `questions` that lack one.
 */
export function play(policy = {}, model = undefined) {
  const state = { session: blankSession("key", "tenant", 0), records: {} };
  let now = START;
  let calls = 0;

  function call(hook, input) {
    const body = hooks[hook].request.parse({ session: "s", ...input });
    const made = callOf(hook, body, { policy: { ...defaultPolicy, ...policy }, size: 0 });
    const { outcome, changes, lookups } = decide(state, made, {
      now,
      nonce: `n${++calls}-`,
      judge: createJudge(),
      verdicts: model?.verdicts,
    });
    for (const [key, question] of lookups.questions) model.questions.set(key, question);
    if (changes) {
      state.session = changes.session;
      putAll(state.records, changes.records);
    }
    return outcome.answer ?? outcome.refusal;
  }

  return {
    state,
    call,
    wait(seconds) {
      now += seconds * 1000;
    },
    start: (round, more = {}) => call("round-start", { round, origin: CHAT, ...more }),
    send: (id, text, more = {}) => call("messages", { id, to: CHAT, text, ...more }),
    end: (round, text, more = {}) =>
      call("end-of-turn", { round, text, origin: CHAT, destinations, ...more }),
    spawn: (run, more = {}) => call("spawn", { run, origin: CHAT, ...more }),
    complete: (run, findings, more = {}) => call("completion-announce", { run, findings, ...more }),
    receipt: (id, state, more = {}) => call("receipts", { id, state, ...more }),
    cancel: (what) => call("cancel", what),
    outbox: (more = {}) => call("outbox", { olderThanSeconds: 0, ...more }),
  };
}
