import { limits } from "../../../schema/constants.ts";
import type { MessageInput, Route } from "../../../schema/message.ts";
import { sameChat } from "../../../schema/routes.ts";
import { LOCAL_ID_PREFIX } from "../../client/degraded/id.ts";
import type { Input } from "../../client/index.ts";
import {
  editTargetOf,
  type InboundRow,
  type OutboundRow,
  type Routing,
  routeOf,
  type StoredRow,
  sentAtOf,
  toMessage,
} from "./rows.ts";

/** What `bun:sqlite`, better-sqlite3 and libsql have in common. */
interface SqliteConnection {
  prepare(sql: string): { all(...values: (string | number)[]): unknown[] };
  close(): unknown;
}

/** NanoClaw's own functions of these names. */
export interface NanoClawStorage {
  /** A new connection each time, since a kept one can miss the host's writes. It is closed here. */
  openInboundDb(): SqliteConnection;
  getOutboundDb(): SqliteConnection;
  /** Newer versions return a promise, which is awaited. */
  writeMessageOut(row: OutboundRow): unknown;
}

export type SentRows = NonNullable<Input<"end-of-turn">["sent"]>;

/** One session's two databases. */
export class Tables {
  readonly #storage: NanoClawStorage;
  /**
   * The ids of the rows that this class has written since `takeSent` last ran. They are not tool
   * sends.
   */
  readonly #written = new Set<string>();
  #readUpTo = 0;

  constructor(storage: NanoClawStorage) {
    this.#storage = storage;
  }

  batch(ids: readonly string[]): InboundRow[] {
    const sql = `SELECT id, kind, trigger, channel_type, platform_id, thread_id FROM messages_in
      WHERE id IN (SELECT value FROM json_each(?))`;
    return this.#inbound(sql, JSON.stringify(ids));
  }

  /** A block goes to the thread being answered, else to the one in which its chat last wrote. */
  destinations(origin: Route | undefined): Record<string, Route> {
    const sql = `SELECT name, iif(type = 'agent', 'agent', channel_type) AS channel_type,
      iif(type = 'agent', agent_group_id, platform_id) AS platform_id FROM destinations`;
    const entries = this.#inbound<Routing & { name: string }>(sql).flatMap((row) => {
      const chat = routeOf(row);
      if (!chat) return [];
      const isOrigin = origin && sameChat(origin, chat);
      return [[row.name, isOrigin ? origin : (routeOf(this.#latestFrom(row) ?? row) ?? chat)]];
    });
    return Object.fromEntries(entries);
  }

  lastSeq(): number {
    const sql = "SELECT max(seq) AS seq FROM messages_out";
    return this.#outbound<{ seq: number | null }>(sql)[0]?.seq ?? 0;
  }

  /**
   * Skips the rows that are in `messages_out` now, so that they are not reported for the next
   * round.
   */
  skipSent(): void {
    this.#readUpTo = this.lastSeq();
    this.#written.clear();
  }

  /** The tools' rows since the last call, less those that are not yet due. */
  takeSent(): SentRows {
    const sql = `SELECT * FROM messages_out WHERE seq > ?
      AND (deliver_after IS NULL OR datetime(deliver_after) <= datetime('now')) ORDER BY seq`;
    const rows = this.#outbound<StoredRow>(sql, this.#readUpTo);
    const messages = rows
      .filter((row) => !this.#written.has(row.id))
      .flatMap((row) => this.#messageOf(row) ?? [])
      .slice(-limits.evidenceReplies);
    this.#readUpTo = rows.at(-1)?.seq ?? this.#readUpTo;
    this.#written.clear();
    const failed = this.#failedAmong(messages.map((message) => String(message.id)));
    return messages.map((one) => ({
      ...one,
      state: failed.has(String(one.id)) ? "failed" : "delivered",
    }));
  }

  /** Writes a row unless its id is there. Agents find the way back to a session by `in_reply_to`. */
  async write(row: OutboundRow): Promise<void> {
    if (this.#outbound("SELECT 1 FROM messages_out WHERE id = ?", row.id).length > 0) return;
    await this.#storage.writeMessageOut({ ...row, in_reply_to: this.#latestFrom(row)?.id ?? null });
    this.#written.add(row.id);
  }

  /** Whether this text went to this chat in an outage, under an id that the service never saw. */
  hasLocalCopy({ content, platform_id }: OutboundRow): boolean {
    const sql = "SELECT 1 FROM messages_out WHERE id GLOB ? AND platform_id = ? AND content = ?";
    return this.#outbound(sql, `${LOCAL_ID_PREFIX}*`, platform_id ?? "", content).length > 0;
  }

  /** Whether a row after `seq` already carries this text to this chat. */
  hasCopySince(seq: number, { content, platform_id }: OutboundRow): boolean {
    const sql = "SELECT 1 FROM messages_out WHERE seq > ? AND platform_id = ? AND content = ?";
    return this.#outbound(sql, seq, platform_id ?? "", content).length > 0;
  }

  #messageOf(row: StoredRow): MessageInput | undefined {
    const message = toMessage(row);
    return message && { ...message, sentAt: sentAtOf(row), edits: this.#editedBy(row) };
  }

  /** The id of the row that an edit rewrites. */
  #editedBy(row: OutboundRow): string | undefined {
    const target = editTargetOf(row);
    if (!target) return undefined;
    const sql = "SELECT message_out_id AS id FROM delivered WHERE platform_message_id = ?";
    // Two chats can use the same platform id, so the row has to be of this one.
    const inChat = "SELECT 1 FROM messages_out WHERE id = ? AND platform_id = ?";
    const ids = [...this.#inbound<{ id: string }>(sql, target).map(({ id }) => id), target];
    return ids.find((id) => this.#outbound(inChat, id, row.platform_id ?? "").length > 0);
  }

  #failedAmong(ids: readonly string[]): Set<string> {
    const sql = `SELECT message_out_id AS id FROM delivered
      WHERE status = 'failed' AND message_out_id IN (SELECT value FROM json_each(?))`;
    return new Set(this.#inbound<{ id: string }>(sql, JSON.stringify(ids)).map((row) => row.id));
  }

  #latestFrom(chat: Routing): (Routing & { id: string }) | undefined {
    const sql = `SELECT id, channel_type, platform_id, thread_id FROM messages_in
      WHERE channel_type = ? AND platform_id = ? ORDER BY seq DESC LIMIT 1`;
    return this.#inbound<InboundRow>(sql, chat.channel_type ?? "", chat.platform_id ?? "")[0];
  }

  #inbound<T>(sql: string, ...values: string[]): T[] {
    const database = this.#storage.openInboundDb();
    try {
      return database.prepare(sql).all(...values) as T[];
    } finally {
      database.close();
    }
  }

  #outbound<T>(sql: string, ...values: (string | number)[]): T[] {
    return this.#storage
      .getOutboundDb()
      .prepare(sql)
      .all(...values) as T[];
  }
}
