import type { Aliases } from "./aliases.ts";
import type { Connection } from "./connection.ts";
import type { Journal } from "./journal.ts";
import type { OpenRounds } from "./round/open-rounds.ts";
import type { Announces } from "./sending/announces.ts";
import type { Courier } from "./sending/courier.ts";
import type { Lines } from "./sending/lines.ts";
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
export interface Parts {
  context: ClientContext;
  hooks: OpenHooks;
  mode: "enforce" | "observe";
  rateLimitWaitSeconds: number;
  courier: Courier;
  lines: Lines;
  announces: Announces;
  rounds: OpenRounds;
}
