import type { QueryInput, Read, ReadAnswer } from "../../schema/reads.ts";
import type { Transport } from "./transport.ts";

/** The read routes. They throw a `ReplyonceError` on failure. */
export interface Reads {
  /**
   * The places where a user may be missing something, newest first.
   *
   * @example
   * const { items, next } = await client.read.attention({ limit: 20 });
   */
  attention(query?: QueryInput<"attention">): Promise<ReadAnswer<"attention">>;
  /**
   * A session's rows, in the order in which they were recorded.
   *
   * @example
   * const { messages, nextSeq } = await client.read.messages({ session: "ops" });
   */
  messages(query: QueryInput<"messages">): Promise<ReadAnswer<"messages">>;
  /**
   * Every round, row, run and decision of a session, oldest first.
   *
   * @example
   * const { entries, next } = await client.read.timeline({ session: "ops" });
   */
  timeline(query: QueryInput<"timeline">): Promise<ReadAnswer<"timeline">>;
  /**
   * The tenant's sessions, the most recently active first. One that gets a call while the list is
   * being paged comes at the end, even if an earlier page had it.
   *
   * @example
   * const { sessions } = await client.read.sessions({ chat: "7001" });
   */
  sessions(query?: QueryInput<"sessions">): Promise<ReadAnswer<"sessions">>;
  /**
   * The tenant's decisions by reason, in all and by the hour.
   *
   * @example
   * const { counts, hours } = await client.read.stats({ days: 7 });
   */
  stats(query?: QueryInput<"stats">): Promise<ReadAnswer<"stats">>;
  /**
   * Whether the tenant's receiver is taking its pushed events.
   *
   * @example
   * const { state, waiting } = await client.read.receiver();
   */
  receiver(): Promise<ReadAnswer<"receiver">>;
  /**
   * Resolves while the service's storage answers, is migrated and takes writes.
   *
   * @example
   * const { time } = await client.read.health();
   */
  health(): Promise<ReadAnswer<"health">>;
}

const ROUTES = {
  attention: { method: "GET", path: "/v1/attention", expected: "items" },
  messages: { method: "GET", path: "/v1/messages", expected: "messages" },
  timeline: { method: "GET", path: "/v1/timeline", expected: "entries" },
  sessions: { method: "GET", path: "/v1/sessions", expected: "sessions" },
  stats: { method: "GET", path: "/v1/stats", expected: "counts" },
  health: { method: "GET", path: "/health", expected: "status" },
  receiver: { method: "GET", path: "/v1/receiver", expected: "state" },
  resumeReceiver: { method: "POST", path: "/v1/receiver/resume", expected: "state" },
  eraseChat: { method: "DELETE", path: "/v1/chats", expected: "sessions" },
  erase: { method: "DELETE", path: "/v1/sessions", expected: "erased" },
} as const;

export function callRoute<R extends Read>(
  transport: Transport,
  name: R,
  query: object = {},
  deadline?: number,
): Promise<ReadAnswer<R>> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : "";
  return transport.request({ ...ROUTES[name], path: ROUTES[name].path + search }, deadline);
}

export function createReads(transport: Transport): Reads {
  return {
    attention: (query) => callRoute(transport, "attention", query),
    messages: (query) => callRoute(transport, "messages", query),
    timeline: (query) => callRoute(transport, "timeline", query),
    sessions: (query) => callRoute(transport, "sessions", query),
    stats: (query) => callRoute(transport, "stats", query),
    receiver: () => callRoute(transport, "receiver"),
    health: () => callRoute(transport, "health"),
  };
}

/** One call erases a chat from a limited number of sessions, so this repeats it until none is left. */
export async function eraseChat(
  transport: Transport,
  { channelType, platformId }: QueryInput<"eraseChat">,
): Promise<{ sessions: number }> {
  for (let sessions = 0; ; ) {
    const answer = await callRoute(transport, "eraseChat", { channelType, platformId });
    sessions += answer.sessions;
    if (!answer.more) return { sessions };
  }
}
