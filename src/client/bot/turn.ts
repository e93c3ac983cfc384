import type { Route } from "../../../schema/message.ts";
import type { OpenRound, RoundResult } from "../index.ts";
import type { BotContext } from "./context.ts";
import { Drafts } from "./drafts.ts";
import { runModel } from "./model.ts";
import { dropRows, type Leftovers, leftoversOf, readPast } from "./past.ts";
import { WAIT_SECONDS } from "./settings.ts";
import type { Subagents } from "./subagents.ts";
import type { BotTurn, Incoming } from "./types.ts";

/** What a turn is for: users' messages, or an announce's prompt and runs. */
export interface Cause {
  session: string;
  origin: Route;
  messages: Incoming[];
  announce?: { prompt: string; runs: string[] };
}

/** After `failed`, the same message may be answered if it comes again. */
export type TurnOutcome = "handled" | "failed" | "superseded";

/** One round, from its lock to its last receipt, with the model's runs in between. */
export class RunningTurn {
  readonly id: string = crypto.randomUUID();
  readonly cause: Cause;
  readonly #context: BotContext;
  readonly #subagents: Subagents;
  readonly #abort = new AbortController();
  #endedBy: "stop" | "supersede" | undefined;
  #runs: string[] = [];
  /** The runs of an earlier try at the same messages. */
  #staleRuns: string[] = [];

  constructor(context: BotContext, subagents: Subagents, cause: Cause) {
    this.#context = context;
    this.#subagents = subagents;
    this.cause = cause;
  }

  /** Aborts the model. For `stop`, the caller cancels the round. */
  abort(why: "stop" | "supersede"): void {
    if (this.#endedBy !== "stop") this.#endedBy = why;
    this.#abort.abort();
  }

  async run(): Promise<TurnOutcome> {
    const { client, settings, send, follow } = this.#context;
    const { session, origin, messages, announce } = this.cause;
    const round = await client.openRound({
      session,
      round: this.id,
      origin,
      inbound: messages.map(({ id }) => String(id)),
      announces: announce?.runs,
      leaseSeconds: settings.leaseSeconds,
      waitSeconds: WAIT_SECONDS,
      send,
    });
    try {
      const result = round.skip ? await round.end() : await this.#answer(round);
      follow(session, result);
      const isLost = result.sent.some(({ state }) => state === "failed" || state === "unknown");
      return isLost ? "failed" : "handled";
    } catch (error) {
      return await this.#giveUp(round, error);
    }
  }

  async #answer(round: OpenRound): Promise<RoundResult> {
    const { settings, send, takeNotices } = this.#context;
    const { session, origin, announce } = this.cause;
    // A turn for a result gets no drafts, because its text might repeat what the user already has.
    const hasDrafts = settings.edit && settings.showsEarly && !announce;
    const drafts = hasDrafts ? new Drafts(round, origin, send) : undefined;
    const messages = await this.#takeOver(round, drafts);
    const [silence] = settings.cleaning.silentTokens;
    if (!announce && messages.length === 0) return round.end(silence);

    const asked = announce ? [announce.prompt] : messages.map(({ text }) => text);
    const prompt = [...takeNotices(session), ...asked].join("\n\n");
    const text = await this.#respond(round, { prompt, messages }, drafts);
    // A turn that only spawned has handled its message, and a redelivery must not spawn again.
    const result = await round.end(text.trim() === "" && this.#runs.length > 0 ? silence : text);
    if (result.nudge === undefined) return result;
    return round.end(await this.#respond(round, { prompt: result.nudge, messages }, undefined));
  }

  /** Picks up what earlier turns for these messages left. Returns the messages that are still owed. */
  async #takeOver(round: OpenRound, drafts: Drafts | undefined): Promise<Incoming[]> {
    const { session, messages } = this.cause;
    // `inboundState` is about all the ids together. Only the timeline shows that one of them is handled.
    if (messages.length <= 1 && round.inboundState !== "retry") return messages;
    const { client, drained } = this.#context;
    const inbound = messages.map(({ id }) => String(id));
    const read = async (): Promise<Leftovers> =>
      leftoversOf(await readPast(client, session), round.id, inbound);
    let left = await read();
    // After a restart, `recover` may be posting those parts right now. They are drafts once it has.
    if (left.unsent.length > 0) left = await drained().then(read);
    // This turn writes the whole reply again, so the outbox must not send the old one's parts.
    await dropRows(client, session, left.unsent);
    this.#staleRuns = left.runs;
    await drafts?.adopt(left.drafts);
    if (messages.length === 1) return messages;
    return messages.filter(({ id }) => !left.handled.includes(String(id)));
  }

  #respond(
    round: OpenRound,
    input: Pick<BotTurn, "prompt" | "messages">,
    drafts: Drafts | undefined,
  ): Promise<string> {
    const { session, origin } = this.cause;
    const { settings } = this.#context;
    const timeout = new Error(`The model took over ${settings.turnSeconds} seconds.`);
    const timer = setTimeout(() => this.#abort.abort(timeout), settings.turnSeconds * 1000);
    return runModel(settings, round, drafts, {
      ...input,
      session,
      chat: origin.platformId,
      thread: origin.threadId,
      signal: AbortSignal.any([round.signal, this.#abort.signal]),
      spawn: (subagent, work) => this.#spawn(round, subagent, work),
    }).finally(() => clearTimeout(timer));
  }

  async #spawn(round: OpenRound, ...args: Parameters<BotTurn["spawn"]>): Promise<string> {
    const run = await this.#subagents.spawn(round, ...args);
    this.#runs.push(run);
    // This turn is doing that work again, so the old runs' deadlines must bring the user no notice.
    await this.#cancelRuns(this.#staleRuns.splice(0));
    return run;
  }

  async #cancelRuns(runs: string[]): Promise<void> {
    const { session } = this.cause;
    if (runs.length === 0) return;
    this.#context.follow(session, await this.#context.client.cancel({ session, runs }));
  }

  async #giveUp(round: OpenRound, error: unknown): Promise<TurnOutcome> {
    const { settings, follow } = this.#context;
    const { session, announce } = this.cause;
    const isAborted = this.#endedBy !== undefined || round.signal.aborted;
    this.#abort.abort();
    if (this.#endedBy === "stop") {
      follow(session, await round.cancel());
      return "handled";
    }
    const isSuperseded = this.#endedBy === "supersede" && !round.signal.aborted;
    if (isAborted) {
      await this.#cancelRuns([...new Set([...this.#runs, ...this.#subagents.stop(round.id)])]);
    } else {
      settings.onError(error);
      if (!announce && settings.errorText)
        await round.send({ text: settings.errorText, role: "progress" });
    }
    follow(session, await round.interrupt());
    return isSuperseded ? "superseded" : "failed";
  }
}
