import type { Env } from "../../schema/caller.ts";
import {
  type JudgeFunction,
  judgeLimits,
  type Question,
  type Verdict,
} from "../../schema/judge.ts";
import { readJudge } from "../../schema/settings.ts";
import { endpointAt, ModelFault } from "./endpoint.ts";
import { promptOf } from "./prompts.ts";
import { verdictIn } from "./verdict.ts";

export interface Model {
  ask: JudgeFunction;
  timeoutMs: number;
}

/** The model that is set as judge, if any. It throws a `SettingError` if the setting is wrong. */
export function modelIn(env: Pick<Env, "JUDGE" | "REPLYONCE_JUDGE">): Model | undefined {
  if (env.JUDGE) return { ask: env.JUDGE, timeoutMs: judgeLimits.defaultTimeoutMs };
  const setting = readJudge(env);
  return setting && { ask: endpointAt(setting), timeoutMs: setting.timeoutMs };
}

/** A verdict, or a sentence on why there is none. That sentence has no key and no text. */
export type Outcome = { verdict: Verdict; fault?: never } | { verdict?: never; fault: string };

/** Puts one question to a model. It never throws, and returns within `waitMs`. */
export async function askModel(
  { ask, timeoutMs }: Model,
  question: Question,
  waitMs: number = timeoutMs,
): Promise<Outcome> {
  const deadline = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  // A race, since a host's own function may ignore the signal.
  const late = new Promise<never>((_, reject) => {
    const fault = new ModelFault(`The model did not answer within ${timeoutMs} ms.`);
    timer = setTimeout(() => reject(fault), waitMs);
  });
  try {
    const answer = await Promise.race([late, ask(promptOf(question), { signal: deadline.signal })]);
    const verdict = verdictIn(answer, question.kind);
    return verdict ? { verdict } : { fault: "The model's answer was none of the three words." };
  } catch (error) {
    deadline.abort();
    // What a host's function throws may quote the prompt or a key.
    return { fault: error instanceof ModelFault ? error.message : "The judge function failed." };
  } finally {
    clearTimeout(timer);
  }
}
