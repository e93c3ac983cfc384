import type { Aliases } from "./aliases.ts";
import type { Connection } from "./connection.ts";
import type { Journal } from "./journal.ts";
import type { OpenRounds } from "./round/open-rounds.ts";
import type { Announces } from "./sending/announces.ts";
import type { Line } from "./sending/line.ts";
import type { SentIds } from "./sending/sent-ids.ts";
import type { Transport } from "./transport.ts";
import type { OpenHooks } from "./types.ts";

/** What the hooks of one client share. */
export interface ClientContext {
  transport: Transport;
  connection: Connection;
  journal: Journal;
  aliases: Aliases;
}

/** What the rounds and drains of one client share. They are built on its hooks. */
export interface Sending {
  context: ClientContext;
  hooks: OpenHooks;
  mode: "enforce" | "observe";
  rateLimitWaitSeconds: number;
  /** Names this process to the service, which lets one process at a time send to a chat. */
  senderId: string;
  sentIds: SentIds;
  /** The lines on which something is being sent, by session and route. */
  lines: Map<string, Line>;
  announces: Announces;
  rounds: OpenRounds;
}
