import { defaultPolicy, limits } from "../../../schema/constants.ts";
import type { PolicyInput } from "../../../schema/policy.ts";
import type { DraftOptions } from "../../text/draft.ts";
import type { BotOptions } from "./types.ts";

/** A turn waits this long for another message's turn, and then goes ahead without the lock. */
export const WAIT_SECONDS = limits.waitSeconds;

const DEFAULTS = {
  midTurn: "queue",
  deadlineSeconds: 600,
  turnSeconds: 600,
  // Under the 60 seconds after which the outbox offers the message to another process.
  postSeconds: 45,
  // Shorter than WAIT_SECONDS, so that a turn outwaits the lock of a process that has died.
  leaseSeconds: 20,
  recoverSeconds: 15,
  editIntervalMs: 1_000,
  errorText: "Sorry, something went wrong. Please try again.",
  onError: logError,
} satisfies Partial<BotOptions>;

export type Settings = BotOptions &
  Required<Pick<BotOptions, keyof typeof DEFAULTS | "maxLength">> & {
    policy: PolicyInput;
    cleaning: DraftOptions;
    /** Whether text may be shown before its turn ends. False where the policy could then withhold it. */
    showsEarly: boolean;
  };

/** Adds the defaults, and throws a `TypeError` that names the first option that cannot work. */
export function readSettings(options: BotOptions): Settings {
  const given = { ...DEFAULTS, ...withoutAbsent(options) };
  if (!given.channel) throw new TypeError("replyonce: a bot needs a channel, such as telegram");
  for (const name of ["respond", "post"] as const) {
    if (typeof given[name] !== "function") throw new TypeError(`replyonce: a bot needs ${name}`);
  }
  // Observe mode gives no prompts and groups no runs, so a bot would lose its subagents' results.
  if ("mode" in given) throw new TypeError("replyonce: a bot takes no mode, and always enforces");
  if (!["queue", "supersede"].includes(given.midTurn)) {
    throw new TypeError('replyonce: midTurn must be "queue" or "supersede"');
  }
  for (const name of ["deadlineSeconds", "turnSeconds", "postSeconds", "leaseSeconds"] as const) {
    checkSeconds(name, given[name]);
  }
  if (given.recoverSeconds !== false) checkSeconds("recoverSeconds", given.recoverSeconds);
  const maxLength = given.maxLength ?? given.policy?.maxLength ?? limits.textLength;
  if (!Number.isInteger(maxLength) || maxLength < 2) {
    throw new TypeError("replyonce: maxLength must be a whole number, from 2");
  }

  const policy: PolicyInput = { fallback: "ask", ...withoutAbsent(given.policy ?? {}), maxLength };
  const rules = { ...defaultPolicy, ...policy };
  return {
    ...given,
    channel: given.channel.toLowerCase(),
    maxLength,
    policy,
    onError: (error) => void report(given.onError, error),
    cleaning: {
      silentTokens: policy.silentTokens ?? defaultPolicy.silentTokens,
      hiddenTags: policy.hiddenTags ?? undefined,
      messageTags: rules.replyRule !== "never",
      startsInReasoning: given.startsInReasoning,
    },
    showsEarly: rules.bareText === "deliver" && rules.tokenWithText === "deliver",
  };
}

export function checkSeconds(name: string, seconds: number): void {
  if (typeof seconds === "number" && seconds > 0 && seconds <= limits.delaySeconds) return;
  throw new TypeError(`replyonce: ${name} must be a number of seconds, above 0 and up to a week`);
}

function withoutAbsent<T extends object>(fields: T): T {
  const present = Object.entries(fields).filter(([, value]) => (value ?? undefined) !== undefined);
  return Object.fromEntries(present) as T;
}

/** An `onError` that throws or rejects must not leave a chat's turn unfinished. */
async function report(onError: Settings["onError"], error: unknown): Promise<void> {
  try {
    await onError(error);
  } catch (thrown) {
    logError(thrown);
  }
}

/** A model's error often quotes its prompt, and logs must hold no message text. */
function logError(error: unknown): void {
  const name = error instanceof Error ? error.name : typeof error;
  console.error(`replyonce: the bot caught an error (${name}). Pass onError to see it whole.`);
}
