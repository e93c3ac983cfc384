import { limits } from "../../schema/constants.ts";
import type { Answer, Input } from "../../schema/hooks/index.ts";
import type { KnownRound } from "./degraded/end-of-turn.ts";
import { type Reply, toReply } from "./degraded/replies.ts";
import { exactRoute } from "./degraded/routes.ts";
import { Recent } from "./recent.ts";
import type { Id } from "./types.ts";

interface Round extends KnownRound {
  /** A `round-start` that the service may not have. */
  missedStart?: Input<"round-start">;
  /** The latest `end-of-turn`, so that a repeat of it keeps its ids in an outage. */
  ended?: { attempt: number; text: string; answer: Answer<"end-of-turn"> };
}

/** What this process has seen of recent rounds and runs. Local decisions rest on it. */
export class Journal {
  readonly #rounds = new Recent<Round>(8_000_000);
  readonly #states = new Recent<Reply["state"]>();
  readonly #runs = new Recent<Input<"spawn">>();

  round(session: Id, round: Id | null | undefined): Round {
    const known =
      round === null || round === undefined ? undefined : this.#rounds.get(session, round);
    const replies = (known?.replies ?? []).map((reply) => ({
      ...reply,
      state: this.#states.get(session, reply.id) ?? reply.state,
    }));
    return { ...known, replies };
  }

  run(session: Id, run: Id): Input<"spawn"> | undefined {
    return this.#runs.get(session, run);
  }

  started(call: Input<"round-start">, missed: boolean): void {
    const origin = exactRoute(call.origin);
    this.#update(call.session, call.round, { origin, missedStart: missed ? call : undefined });
  }

  sent(call: Input<"messages">): void {
    if (call.round === null || call.round === undefined) return;
    const { replies } = this.round(call.session, call.round);
    if (replies.some((reply) => reply.id === String(call.id))) return;
    const all = [...replies, ...toReply(call, "pending")];
    this.#update(call.session, call.round, { replies: all.slice(-limits.evidenceReplies) });
  }

  ended(call: Input<"end-of-turn">, answer: Answer<"end-of-turn">): void {
    const text = String(call.text ?? "");
    const ended = { attempt: call.attempt ?? 1, text, answer };
    const nudged = answer.action === "nudge" ? text : undefined;
    this.#update(call.session, call.round, { ended, nudged });
  }

  spawned(call: Input<"spawn">): void {
    this.#runs.set(call.session, call.run, { ...call, task: undefined }, String(call.label).length);
  }

  receipted({ session, id, state }: Input<"receipts">): void {
    this.#states.set(session, id, state === "retry" ? "pending" : state);
  }

  #update(session: Id, id: Id, changes: Partial<Round>): void {
    const round = { ...this.round(session, id), ...changes };
    // The turn's text is held twice: as it came, and in the answer.
    const turn = 2 * (round.ended?.text.length ?? 0);
    const characters = round.replies.reduce((sum, reply) => sum + reply.text.length, turn);
    this.#rounds.set(session, id, round, characters);
  }
}
