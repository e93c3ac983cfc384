import type { Client } from "../client.ts";
import type { RoundResult } from "../round/types.ts";
import type { Send } from "../sending/types.ts";
import type { Memory } from "./memory.ts";
import type { Notices } from "./notices.ts";
import type { Settings } from "./settings.ts";

/** What a call leaves for the bot to do. */
export type FollowUp = Partial<
  Pick<RoundResult, "announces" | "notices" | "sent" | "retryAfterSeconds">
>;

/** What the parts of one bot share. */
export interface BotContext {
  settings: Settings;
  client: Client;
  send: Send;
  memory: Memory;
  notices: Notices;
  /** Counts some work towards `idle`, and hands its failure to `onError`. */
  track(work: Promise<unknown>): void;
  /** Starts a turn for each announce, keeps the notices, and sets a timer for what waits in line. */
  follow(session: string, followUp: FollowUp): void;
}
