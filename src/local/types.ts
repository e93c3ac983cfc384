import type { PushedEvent } from "../../schema/events.ts";
import type { JudgeFunction, JudgeSetting } from "../../schema/judge.ts";
import type { PolicyInput } from "../../schema/policy.ts";
import type { Inbox } from "../client/bot/types.ts";

/**
 * The options of `openService`. It reads no environment variable.
 *
 * @example
 * const options: ServiceOptions = { data: "/var/lib/shop", retentionDays: 90, port: 8787 };
 */
export interface ServiceOptions {
  /** The folder for the database, the key and the inbox. Default: `.replyonce`. */
  data?: string;
  /** As `REPLYONCE_POLICY`. A call's own `policy` overrides it. */
  policy?: PolicyInput;
  /** As `REPLYONCE_RETENTION_DAYS`. */
  retentionDays?: number | "off";
  /** As `REPLYONCE_JUDGE`, or a function from a prompt to the model's text. */
  judge?: JudgeSetting | JudgeFunction;
  /** Where to push events, as one tenant's entry in `REPLYONCE_WEBHOOKS`. */
  webhook?: { url: string; secret: string; events?: PushedEvent["type"][] };
  /** Also listen on this port of 127.0.0.1, for the inspector. With 0, a free one is chosen. */
  port?: number;
  /** Takes each line of the log, which is JSON with no message text and no keys. */
  log?: (line: string, level: "info" | "error") => void;
}

/**
 * The service, running in this process. Spread it into the options of a bot or a client.
 *
 * @example
 * const service: Service = await openService();
 * const client = createClient({ ...service });
 */
export interface Service {
  /** Without a `port`, only `fetch` can reach it. */
  url: string;
  /** The data folder's key. */
  key: string;
  /** Calls the service, with no socket. */
  fetch(url: string, init?: RequestInit): Promise<Response>;
  /** Keeps a bot's messages in the data folder until they are answered. */
  inbox: Inbox;
  /** Waits up to five seconds for calls under way, and closes the database. Close bots first. */
  close(): Promise<void>;
}
