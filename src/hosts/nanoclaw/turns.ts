import { limits } from "../../../schema/constants.ts";
import { hasRow } from "../../client/aliases.ts";
import type { Client, Decision, Input } from "../../client/index.ts";
import { audienceOf } from "./audience.ts";
import { wasSendLast } from "./last-tool.ts";
import { type InboundRow, toRow } from "./rows.ts";
import type { Tables } from "./tables.ts";

/** The Claude provider reports a compaction as a result, in the middle of a turn. */
const COMPACTION = /^Context compacted( \([^)]*\))?\.$/;

/** It stops before a "<", so that the quote cannot close the tag around the prompt. */
const QUOTED_START = /^[^<]{0,80}/u;

/** NanoClaw's running query: pushing a prompt runs the model again. */
export interface RunningQuery {
  push(prompt: string): void;
}

export interface QueryOptions {
  /** NanoClaw writes this provider's `<message>` blocks while they stream, before the result. */
  streamsBlocks?: boolean;
}

/** The turns of one query. */
export interface Turns {
  /** Call it as messages are pushed into the running query. */
  followUp(ids: readonly string[]): void;
  /** Call it with each result. False, in observe mode, means: dispatch the text as before. */
  finish(text: string | null | undefined): Promise<boolean>;
  /** Call it for an error result, and as the query ends. It does nothing between two turns. */
  interrupt(): Promise<void>;
}

export interface ContainerSession {
  id: string;
  client: Client;
  tables: Tables;
  /** The calls that are under way. The next waits for them, so that the service sees their order. */
  calls: Promise<unknown>;
  /** The main agent's latest tool since its last result, if the provider reports its tools. */
  lastTool?: string;
}

interface QueryRound {
  id: string;
  attempt: number;
  inbound: readonly string[];
}

export class QueryTurns implements Turns {
  readonly #session: ContainerSession;
  readonly #query: RunningQuery;
  readonly #options: QueryOptions;
  /**
   * Batches that have had no result, oldest first. A batch pushed in mid-turn may get a result of
   * its own or share one, and nothing says which, so a result might answer any of these.
   */
  readonly #waiting: InboundRow[][] = [];
  /** Every message of the query. A result that no push led to may be for any of them. */
  readonly #received: InboundRow[] = [];
  #answering: InboundRow[] = [];
  #round: QueryRound | undefined;
  /** Each batch adds one, for as long as it waits for a result. */
  #promptsLeft = 0;
  /** The last row of `messages_out` when the model began its present turn. */
  #turnStartSeq: number;

  constructor(session: ContainerSession, query: RunningQuery, options: QueryOptions) {
    this.#session = session;
    this.#query = query;
    this.#options = options;
    this.#turnStartSeq = session.tables.lastSeq();
  }

  followUp(ids: readonly string[]): void {
    const batch = this.#session.tables.batch(ids);
    this.#waiting.push(batch);
    this.#received.push(...batch);
    this.#session.tables.skipSent();
    this.#session.lastTool = undefined;
    this.#promptsLeft = Math.min(this.#promptsLeft + 1, this.#waiting.length);
    // The new round replaces one that is still open, so it answers that round's messages too.
    this.#start([...(this.#round?.inbound ?? []), ...ids].slice(-limits.listLength));
  }

  async finish(text: string | null | undefined): Promise<boolean> {
    const { client } = this.#session;
    const enforcing = client.mode === "enforce";
    if (COMPACTION.test(text ?? "")) return enforcing;

    // A result that no push led to is a round that was never started.
    const round = this.#round ?? { id: crypto.randomUUID(), attempt: 1, inbound: [] };
    this.#round = undefined;
    const call = this.#endOf(round, text);
    const decision = await this.#inOrder(() => this.#end(call));
    if (!enforcing) return false;

    await this.#write(decision);
    this.#promptIfOwed(round, decision, Object.keys(call.destinations ?? {}));
    return true;
  }

  async interrupt(): Promise<void> {
    const round = this.#round;
    if (!round) return;
    this.#round = undefined;
    const call = { ...this.#endOf(round, ""), interrupted: true };
    const decision = await this.#inOrder(() => this.#end(call));
    if (this.#session.client.mode === "enforce") await this.#write(decision);
  }

  /**
   * Starts a round with no origin. That is given at the round's end, since a message from another
   * chat may yet be pushed into the turn.
   */
  #start(inbound: readonly string[]): void {
    const { client, id: session } = this.#session;
    const round = crypto.randomUUID();
    const continues = this.#round !== undefined;
    this.#round = { id: round, attempt: 1, inbound };
    void this.#inOrder(() =>
      client.roundStart({ session, round, inbound: [...inbound], takeover: true, continues }),
    );
  }

  #endOf(round: QueryRound, text: string | null | undefined): Input<"end-of-turn"> {
    const { client, tables, id: session } = this.#session;
    const candidates = this.#waiting.length > 0 ? this.#waiting.flat() : this.#received;
    this.#answering = [...new Set(candidates)];
    this.#waiting.shift();
    const { origin, scheduled } = audienceOf(this.#answering);
    const sent = tables.takeSent();
    const sendWasLast = wasSendLast(this.#session.lastTool, sent, origin);
    this.#session.lastTool = undefined;
    return {
      session,
      round: round.id,
      attempt: round.attempt,
      text,
      origin,
      destinations: tables.destinations(origin),
      sent,
      sendWasLast,
      policy: {
        bareText: scheduled ? "private" : undefined,
        sender: client.mode === "observe" ? "host" : "adapter",
      },
    };
  }

  async #end(call: Input<"end-of-turn">): Promise<Decision<"end-of-turn">> {
    const { client, id: session } = this.#session;
    // A row that `screen` recorded as delivered may have failed since, so send a receipt for that.
    for (const { id, state } of call.sent ?? []) {
      if (state === "failed") await client.receipts({ session, id, state });
    }
    return client.endOfTurn(call);
  }

  /** A row in `messages_out` counts as delivered: from there on, NanoClaw sends and retries it. */
  async #write(decision: Decision<"end-of-turn">): Promise<void> {
    const { client, tables, id: session } = this.#session;
    const deliveries = decision.deliveries.filter(hasRow);
    for (const { id, to, text, source } of deliveries) {
      const row = toRow(id, to, text);
      // A block that was streamed before a follow-up began this round was never reported to the
      // service. Check for it here, so that it is not written twice.
      const mayBeStreamed = this.#options.streamsBlocks && source === "block";
      if (!(mayBeStreamed && tables.hasCopySince(this.#turnStartSeq, row))) await tables.write(row);
    }
    this.#turnStartSeq = tables.lastSeq();
    for (const { id } of deliveries) await client.receipts({ session, id, state: "delivered" });
  }

  /**
   * Pushes the service's nudge or notice to the model. It does so at most once for a batch, so that
   * a model which ignores the prompt cannot loop.
   */
  #promptIfOwed(round: QueryRound, decision: Decision<"end-of-turn">, names: string[]): void {
    const unrouted = decision.withheld.find(({ reason }) => reason === "no-origin");
    const needsAddress = unrouted && names.length > 0 && !audienceOf(this.#answering).scheduled;
    const question = needsAddress ? askForAddress(unrouted.text, names) : undefined;
    const prompt = decision.nudge ?? decision.notice ?? question;
    if (prompt === undefined || !(this.#promptsLeft > 0 || decision.nudge)) return;
    this.#promptsLeft = Math.max(this.#promptsLeft - 1, 0);
    this.#waiting.push(this.#answering);
    if (decision.nudge) this.#round ??= { ...round, attempt: 2 };
    else if (!this.#round) this.#start(round.inbound);
    this.#query.push(`<system>${prompt}</system>`);
  }

  #inOrder<T>(call: () => Promise<T>): Promise<T> {
    const result = this.#session.calls.then(call);
    this.#session.calls = result.catch(() => undefined);
    return result;
  }
}

/** Quotes the text's start, since the model may answer another batch before it reads this. */
function askForAddress(text: string, names: readonly string[]): string {
  const start = JSON.stringify(QUOTED_START.exec(text)?.[0] ?? "");
  return (
    `Your text that begins ${start} went to nobody, since it is not clear whom it is for. ` +
    "If someone still needs it, " +
    `put it in a <message to="name"> block. The names that exist: ${JSON.stringify(names)}. ` +
    "Otherwise answer with only <internal>done</internal>."
  );
}
