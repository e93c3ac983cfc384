import { defaultPolicy, limits } from "../../../schema/constants.ts";
import type { PolicyInput } from "../../../schema/policy.ts";
import type { DraftOptions } from "../../text/draft.ts";
import { ReplyonceError } from "../error.ts";
import type { ClientOptions } from "../types.ts";
import { joinNames } from "./place.ts";
import type { BotOptions } from "./types.ts";

/** Far more than an answer needs, and fewer than a model that is stuck in a loop sends. */
const MAX_MESSAGES = 25;
const JOB_DEADLINE_SECONDS = 24 * 3600;

const DEFAULTS = {
  midTurn: "queue",
  deadlineSeconds: 600,
  turnSeconds: 600,
  burstMs: 0,
  postSeconds: 45,
  leaseSeconds: 20,
  recoverSeconds: 15,
  editIntervalMs: 1_000,
  errorText: "Sorry, something went wrong. Please try again.",
  onError: logError,
} satisfies Partial<BotOptions>;

export type Settings = BotOptions &
  Required<Pick<BotOptions, keyof typeof DEFAULTS | "maxLength">> & {
    /** The bot's name to the service. One bot on two platforms is two hosts. */
    host: string;
    /** The deadline of a run that something else carries out. */
    jobDeadlineSeconds: number;
    policy: PolicyInput;
    cleaning: DraftOptions;
    /** Whether text may be shown before its turn ends. False where the policy could then withhold it. */
    showsEarly: boolean;
  };

/** Adds the defaults, and throws a `TypeError` that names the first option that cannot work. */
export function readSettings(options: BotOptions): Settings {
  const given = { ...DEFAULTS, ...withoutAbsent(options) };
  if (typeof given.name !== "string" || given.name.trim() === "") {
    throw new TypeError('replyonce: a bot needs a name that its replicas share, such as "shop"');
  }
  if (!(given.burstMs >= 0)) throw new TypeError("replyonce: burstMs must be a number, from 0");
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

  const chosen = withoutAbsent(given.policy ?? {});
  const policy: PolicyInput = { maxMessages: MAX_MESSAGES, ...chosen, maxLength };
  const [name, channel] = [given.name.trim(), given.channel.toLowerCase()];
  const rules = { ...defaultPolicy, ...policy };
  return {
    ...given,
    name,
    channel,
    host: joinNames(name, channel),
    burstMs: Number(given.burstMs),
    jobDeadlineSeconds: options.deadlineSeconds ?? JOB_DEADLINE_SECONDS,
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

/** A bot with a wrong `url` or `key` goes on answering, so only `onError` would ever show it. */
export function clientOptionsOf(settings: Settings): ClientOptions {
  const { host, onError, onWarning = ({ message }) => console.warn(message) } = settings;
  return {
    ...settings,
    name: host,
    onWarning(warning) {
      onError(new ReplyonceError(warning.code, warning.message));
      onWarning(warning);
    },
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
