import { type ClientOptions, createClient, type Outgoing } from "../../client/index.ts";
import { type OutboundRow, routeOf, toMessage, toRow, withText } from "./rows.ts";
import { type NanoClawStorage, Tables } from "./tables.ts";
import {
  type ContainerSession,
  type QueryOptions,
  QueryTurns,
  type RunningQuery,
  type Turns,
} from "./turns.ts";

export interface AdapterOptions extends ClientOptions, NanoClawStorage {
  /** NanoClaw's id of the session that this container serves. */
  session: string;
}

export interface Adapter {
  /** Call it as a query starts, with the ids of its first batch. */
  attach(query: RunningQuery, ids: readonly string[], options?: QueryOptions): Turns;
  /**
   * Call it with the input of the provider's `PreToolUse` hook. Without it the adapter cannot know
   * that a send was the model's last step, and stops fewer recaps.
   */
  noteTool(input: object): void;
  /** For the send tool: the row to write, cleaned, or undefined for a repeat or a silent text. */
  screen(row: OutboundRow): Promise<OutboundRow | undefined>;
  /**
   * Call it where the write of a screened row throws. The row would otherwise count as sent, and
   * hold back both its own retry and the turn's final text.
   */
  retract(row: OutboundRow): Promise<void>;
}

/**
 * Makes the adapter for one container. Keep it for the life of the process.
 *
 * @example
 * const replyonce = createAdapter({ url, key, session, getOutboundDb, openInboundDb, writeMessageOut });
 * const turns = replyonce.attach(query, initialBatchIds);
 * await turns.finish(event.text);
 */
export function createAdapter(options: AdapterOptions): Adapter {
  if (!options.session) throw new TypeError("replyonce: the session is missing");
  const session: ContainerSession = {
    id: options.session,
    client: createClient({ name: "nanoclaw", ...options }),
    tables: new Tables(options),
    calls: Promise.resolve(),
  };
  return {
    attach(query, ids, queryOptions = {}) {
      const turns = new QueryTurns(session, query, queryOptions);
      turns.followUp(ids);
      // After the round's start, which names this host: only a session's own host may recover it.
      session.calls = session.calls.then(() => recover(session));
      return turns;
    },
    noteTool({ tool_name: name, agent_id: subagent }: { tool_name?: string; agent_id?: string }) {
      if (subagent === undefined) session.lastTool = name;
    },
    screen: (row) => screen(session, row),
    async retract({ id }) {
      const error = "It was not written to messages_out.";
      await session.client.receipts({ session: session.id, id, state: "failed", error });
    },
  };
}

/**
 * Writes the deliveries that an earlier container was given, but died before writing. Every query
 * does this, since the service may have been down for the first.
 */
function recover({ id, client, tables }: ContainerSession): Promise<unknown> {
  const send = async (message: Outgoing): Promise<void> => {
    const row = toRow(message.id, message.to, message.text);
    if (!tables.hasLocalCopy(row)) await tables.write(row);
  };
  return client.drainOutbox({ session: id, olderThanSeconds: 0, send });
}

async function screen(
  { id, client, calls, tables }: ContainerSession,
  row: OutboundRow,
): Promise<OutboundRow | undefined> {
  const message = toMessage(row);
  if (message?.kind !== "chat" || message.operation) return row;
  await calls;
  const destinations = tables.destinations(routeOf(row));
  const { action, text = "" } = await client.messages({ session: id, ...message, destinations });
  if (action === "withhold") return undefined;
  await client.receipts({ session: id, id: row.id, state: "delivered" });
  return withText(row, text);
}
