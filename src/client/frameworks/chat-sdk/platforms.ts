// What the Chat SDK does not say about its platforms, and the settings that would lose messages.
import type { Chat } from "chat";

interface Platform {
  /**
   * Under the platform's limit, since an adapter adds markup and escapes to a text, and some then
   * cut it short with no error.
   */
  maxLength: number;
  /** A message can be edited while it is written. Elsewhere, a draft would stay beside the answer. */
  showsDrafts: boolean;
  /** How soon its sign of typing must be renewed. */
  typingSeconds: number;
}

const OTHER: Platform = { maxLength: 1_900, showsDrafts: false, typingSeconds: 4 };

const PLATFORMS: Record<string, Partial<Platform>> = {
  slack: { maxLength: 11_000, showsDrafts: true, typingSeconds: 60 },
  telegram: { maxLength: 3_500, showsDrafts: true },
  discord: { showsDrafts: true },
  teams: { maxLength: 11_000, showsDrafts: true },
  gchat: { maxLength: 3_900, showsDrafts: true },
  whatsapp: { maxLength: 3_900 },
  github: { maxLength: 60_000 },
  instagram: { maxLength: 950 },
  twilio: { maxLength: 1_500 },
};

export function platformOf(adapterName: string): Platform {
  return { ...OTHER, ...PLATFORMS[adapterName] };
}

/** One bot serves all of a `Chat`'s adapters, so it keeps to the limits of each. */
export function sharedLimits(chat: Chat): Omit<Platform, "typingSeconds"> {
  const platforms = Object.keys(chat.webhooks).map(platformOf);
  return {
    maxLength: Math.min(...platforms.map(({ maxLength }) => maxLength)),
    showsDrafts: platforms.every(({ showsDrafts }) => showsDrafts),
  };
}

/**
 * Two of the Chat SDK's defaults lose or repeat messages with no sign of it, so they are refused.
 * It has no public way to read them. A version that renames these fields passes unchecked.
 */
export function checkSettings(chat: Chat): void {
  const { _concurrencyStrategy: concurrency = "concurrent" } = Object(chat);
  if (concurrency !== "concurrent") {
    throw new TypeError(
      `replyonce: give the Chat concurrency: "concurrent". The bot queues messages itself, and "${concurrency}" would drop some`,
    );
  }
  const slack = Object(chat.getAdapter("slack"));
  if (!("webClientOptions" in slack)) return;
  const { retryConfig, rejectRateLimitedCalls } = slack.webClientOptions ?? {};
  if (retryConfig?.retries !== 0 || !rejectRateLimitedCalls) {
    throw new TypeError(
      "replyonce: give the Slack adapter webClientOptions: { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true }. The bot retries itself, and Slack's client would post twice",
    );
  }
}
