import type { Route } from "../../../schema/message.ts";
import type { OpenRound, RoundResult } from "../index.ts";
import type { BotContext } from "./context.ts";
import { Drafts } from "./drafts.ts";
import { EarlierRuns, startedNotice } from "./earlier-runs.ts";
import { runModel } from "./model.ts";
import {
  dropRows,
  failedTellings,
  isOutdated,
  type Leftovers,
  leftoversOf,
  readPast,
  runsOfFailedTurns,
} from "./past.ts";
import { waitAfter } from "./retries.ts";
import { WAIT_SECONDS } from "./settings.ts";
import type { Subagents } from "./subagents.ts";
import type { BotTurn, Incoming } from "./types.ts";

/** What a turn is for: users' messages, or an announce's prompt and runs. */
export interface Cause {
  session: string;
  origin: Route;
  messages: Incoming[];
  announce?: { id: string; prompt: string; runs: string[] };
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
  readonly #runs: { id: string; label: string }[] = [];
  #earlier = new EarlierRuns();
  /** The notices in its prompt, until the model has dealt with them. */
  #notices: string[] = [];
  /** How often a reply that told its results had failed before it. */
  #failures = 0;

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
    const { client, settings, send } = this.#context;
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
      this.#follow(result);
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
    const isOwed = announce ? await this.#takeOverResults(announce) : messages.length > 0;
    if (!isOwed) return this.#end(round, silence, messages);

    this.#notices = takeNotices(session);
    const earlier = this.#earlier.notices((run) => this.#subagents.has(run));
    const asked = announce ? [announce.prompt] : messages.map(({ text }) => text);
    const prompt = [...this.#notices, ...earlier, ...asked].join("\n\n");
    const text = await this.#respond(round, { prompt, messages }, drafts);
    this.#notices = [];
    // A turn that only spawned has handled its message, and a redelivery must not spawn again.
    return this.#end(round, text.trim() === "" && this.#runs.length > 0 ? silence : text, messages);
  }

  /** Ends the round, and runs the model once more where the service asks for that. */
  async #end(
    round: OpenRound,
    text: string | undefined,
    messages: Incoming[],
  ): Promise<RoundResult> {
    const result = await round.end(text);
    if (result.nudge === undefined) return result;
    const prompt = [...startedNotice(this.#runs), result.nudge].join("\n\n");
    return round.end(await this.#respond(round, { prompt, messages }, undefined));
  }

  /** Picks up what earlier turns for these results left. Returns whether any is still owed. */
  async #takeOverResults(announce: NonNullable<Cause["announce"]>): Promise<boolean> {
    const past = await readPast(this.#context.client, this.cause.session);
    this.#earlier = new EarlierRuns(runsOfFailedTurns(past, announce.runs));
    this.#failures = failedTellings(past, announce.runs).length;
    return !isOutdated(past, announce);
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
    this.#earlier = new EarlierRuns(left.runs);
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

  async #spawn(
    round: OpenRound,
    ...[subagent, work]: Parameters<BotTurn["spawn"]>
  ): Promise<string> {
    // A stopped subagent may ignore its signal, and go on calling this turn's `send`.
    const spawner = { round, earlier: this.#earlier, onStop: () => this.#abort.abort() };
    const id = await this.#subagents.spawn(spawner, subagent, work);
    this.#runs.push({ id, label: subagent.label });
    return id;
  }

  /** Passes on what the round leaves to do. A result that it failed to send may have to wait. */
  #follow(result: RoundResult): void {
    const { follow, later } = this.#context;
    const { session, announce } = this.cause;
    const reopened = result.sent.flatMap(({ announces }) => announces.map(({ id }) => id));
    const again = result.announces.filter(
      ({ id, runs }) => reopened.includes(id) && runs.some((run) => announce?.runs.includes(run)),
    );
    const seconds = waitAfter(this.#failures + 1);
    const announces = result.announces.filter((one) => seconds === 0 || !again.includes(one));
    follow(session, { ...result, announces });
    if (seconds && again.length > 0)
      later(seconds, async () => follow(session, { announces: again }));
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
    follow(session, { notices: this.#notices });
    const isSuperseded = this.#endedBy === "supersede" && !round.signal.aborted;
    if (isAborted) {
      const runs = [...this.#runs.map(({ id }) => id), ...this.#subagents.stop(round.id)];
      await this.#subagents.cancel(session, [...new Set(runs)]);
    } else {
      settings.onError(error);
      if (!announce && settings.errorText)
        await round.send({ text: settings.errorText, role: "progress" });
    }
    this.#follow(await round.interrupt());
    return isSuperseded ? "superseded" : "failed";
  }
}
