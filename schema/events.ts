// What the service posts to a tenant's URL in REPLYONCE_WEBHOOKS.
import type { AttentionItem } from "./attention.ts";

export const eventTypes = ["outbox.due", "attention.added"] as const;
export type EventType = (typeof eventTypes)[number];

/**
 * The body of a pushed event. `timestamp` is when it arose, and stays the same on a retry.
 *
 * @example
 * { type: "outbox.due", timestamp: "2026-12-25T09:31:00.000Z", data: { session: "ops" } }
 */
export type PushedEvent =
  | { type: "outbox.due"; timestamp: string; data: { session: string } }
  | { type: "attention.added"; timestamp: string; data: AttentionItem };
