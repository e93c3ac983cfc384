import { limits } from "../../schema/constants.ts";
import type { Answer, Input } from "../../schema/hooks/index.ts";
import type { Row } from "../../schema/message.ts";
import { hasRow } from "./aliases.ts";
import { toMessage } from "./degraded/bodies.ts";
import type { KnownRun } from "./degraded/completion-announce.ts";
import { exactRoute } from "./degraded/routes.ts";
import type { KnownMessage, KnownRound } from "./degraded/scratch.ts";
import { Recent } from "./recent.ts";
import { toJson } from "./transport.ts";
import type { Id } from "./types.ts";

type MaybeId = Id | null | undefined;

/** About the bytes that a round's objects take, apart from its texts. */
const ROUND_OVERHEAD = 2_000;

interface JournalRound extends KnownRound {
  /** A `round-start` that the service may not have. */
  missedStart?: Input<"round-start">;
  /** The service turned that start down, and will not be sent it again. */
  wasRefused?: boolean;
  /** The latest `end-of-turn`, so that a repeat of it keeps its ids in an outage. */
  ended?: { attempt: number; text: string; answer: Answer<"end-of-turn"> };
}

/** What this process has seen of recent rounds and runs. Local decisions rest on it. */
export class Journal {
  readonly #rounds = new Recent<JournalRound>(8_000_000);
  readonly #states = new Recent<Row["state"]>();
  readonly #runs = new Recent<Input<"spawn">>();
  readonly #cancelledRounds = new Recent<true>();
  readonly #cancelledRuns = new Recent<true>();
  readonly #ending = new Recent<true>();
  readonly #cancelIds = new Recent<true>();
  readonly #apologised = new Recent<true>();
  readonly #unansweredPolls = new Recent<Id[]>();

  round(session: Id, round: MaybeId): JournalRound {
    const known =
      round === null || round === undefined ? undefined : this.#rounds.get(session, round);
    const messages = (known?.messages ?? []).map((message) => ({
      ...message,
      state: this.#states.get(session, message.id) ?? message.state,
    }));
    return { ...known, messages, cancelled: this.isCancelled(session, round) };
  }

  isCancelled(session: Id, round: MaybeId): boolean {
    if (round === null || round === undefined) return false;
    return this.#cancelledRounds.get(session, round) ?? false;
  }

  /** A run is cancelled with any of its ancestors. */
  run(session: Id, run: Id): KnownRun {
    let cancelled = false;
    let id: MaybeId = run;
    for (let depth = 0; depth < limits.runDepth && id !== null && id !== undefined; depth++) {
      cancelled ||= this.#cancelledRuns.get(session, id) ?? false;
      id = this.#runs.get(session, id)?.parent;
    }
    return { spawned: this.#runs.get(session, run), cancelled };
  }

  started(call: Input<"round-start">, fate: { wasMissed: boolean; wasRefused: boolean }): void {
    this.#update(call.session, call.round, {
      origin: exactRoute(call.origin),
      missedStart: fate.wasMissed ? call : undefined,
      wasRefused: fate.wasRefused,
    });
  }

  sent(call: Input<"messages">, { text, parts }: Answer<"messages">): void {
    if (call.round === null || call.round === undefined || !call.to) return;
    const rows = (parts ?? [{ id: call.id, text }]).map(
      ({ id, text }): KnownMessage => ({ ...toMessage({ ...call, id, text }), state: "pending" }),
    );
    this.#update(call.session, call.round, {}, rows);
  }

  /** Keeps the service's rule of one apology, for the sessions in which this process gave it. */
  withoutSecondApology(call: Input<"end-of-turn">): Input<"end-of-turn"> {
    return this.#apologised.get(call.session, "") ? { ...call, errorText: undefined } : call;
  }

  /** Whether this process sees a cancel's `id` for the first time. One with no id is always new. */
  isNewCancel({ session, id }: Input<"cancel">): boolean {
    if (id === null || id === undefined) return true;
    const isNew = !this.#cancelIds.get(session, id);
    this.#cancelIds.set(session, id, true);
    return isNew;
  }

  /** Runs a round's `end-of-turn` call. */
  async whileEnding<T>(session: Id, round: Id, call: () => Promise<T>): Promise<T> {
    this.#ending.set(session, round, true);
    return call().finally(() => this.#ending.delete(session, round));
  }

  isEnding(session: Id, round: Id | undefined): boolean {
    return round !== undefined && this.#ending.get(session, round) === true;
  }

  ended(call: Input<"end-of-turn">, answer: Answer<"end-of-turn">): void {
    const text = String(call.text ?? "");
    const ended = { attempt: call.attempt ?? 1, text, answer };
    const isOpen = answer.action === "nudge";
    // Only a second attempt is judged by what the first one delivered.
    const rows = isOpen ? answer.deliveries.filter(hasRow) : [];
    const delivered = rows.map((row) => ({ ...toMessage(row), state: row.state }));
    const nudged = isOpen && rows.length === 0 ? text : undefined;
    this.#update(call.session, call.round, { ended, nudged }, delivered);
    if (!call.errorText) return;
    if (answer.interrupted) this.#apologised.set(call.session, "", true);
    else this.#apologised.delete(call.session, "");
  }

  /** A retry takes the origin and the parent of the run that it replaces. */
  spawned({ task, ...call }: Input<"spawn">): void {
    const replaced = call.replaces ? this.#runs.get(call.session, call.replaces) : undefined;
    const origin = call.origin ?? replaced?.origin;
    const run = { ...call, origin, parent: call.parent ?? replaced?.parent };
    this.#runs.set(call.session, call.run, run, String(call.label).length);
  }

  cancelled({ session, round, runs }: Input<"cancel">): void {
    if (round !== null && round !== undefined) this.#cancelledRounds.set(session, round, true);
    for (const run of [runs ?? []].flat()) this.#cancelledRuns.set(session, run, true);
  }

  /** Returns the state that the receipt leaves its row in. */
  receipted({ session, id, state }: Input<"receipts">): Row["state"] {
    const word = String(state).toLowerCase();
    const rowState = (word === "retry" ? "pending" : word) as Row["state"];
    this.#states.set(session, id, rowState);
    return rowState;
  }

  /** Without a session, the poll is of the whole tenant. */
  pollUnanswered(session: MaybeId, poll: Id): void {
    const polls = [...(this.#unansweredPolls.get(session ?? "", "") ?? []), poll];
    this.#unansweredPolls.set(session ?? "", "", polls, polls.join().length);
  }

  takeUnansweredPoll(session: MaybeId): Id | undefined {
    return this.#unansweredPolls.get(session ?? "", "")?.shift();
  }

  #update(session: Id, id: Id, changes: Partial<JournalRound>, more: KnownMessage[] = []): void {
    const known = this.round(session, id);
    const added = more.filter((one) => !known.messages.some((message) => message.id === one.id));
    const messages = [...known.messages, ...added].slice(-limits.evidenceReplies);
    const round = { ...known, ...changes, messages };
    // The turn's text is held twice: as it came, and in the answer.
    const turn = ROUND_OVERHEAD + 2 * (round.ended?.text.length ?? 0);
    this.#rounds.set(
      session,
      id,
      round,
      messages.map(sizeOf).reduce((a, b) => a + b, turn),
    );
  }
}

function sizeOf({ text, payload }: KnownMessage): number {
  return text.length + (payload === undefined ? 0 : toJson(payload).length);
}
