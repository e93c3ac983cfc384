import { limits } from "../../../schema/constants.ts";
import { parseTurn } from "../../text/blocks.ts";
import type { OpenRound, RoundResult } from "../round/types.ts";
import type { BotContext } from "./context.ts";
import { Drafts } from "./drafts.ts";
import { EarlierRuns, startedNotice } from "./earlier-runs.ts";
import { type Ending, runModel } from "./model.ts";
import type { Place } from "./place.ts";
import { EMPTY_NOTICE, promptOf } from "./prompt.ts";
import type { Subagents } from "./subagents.ts";
import type { BotTurn, Incoming, Notification } from "./types.ts";

/** What a turn is for: users' messages, subagents' results, or a notification. */
export interface Cause extends Place {
  messages: Incoming[];
  announce?: { id: string; prompt: string; runs: string[] };
  notification?: Notification;
}

/** After `failed`, the same message may be answered if it comes again. */
export type TurnOutcome = "handled" | "failed" | "superseded";

type Request = Pick<BotTurn, "prompt" | "notices" | "messages" | "isRerun">;

export function inboundOf({ messages, notification }: Cause): string[] {
  // The prefix keeps a notification's id apart from the platform's ids for messages.
  return notification ? [`notify:${notification.id}`] : messages.map(({ id }) => String(id));
}

/** One round, from its lock to its last receipt, with the model's runs in between. */
export class RunningTurn {
  readonly id: string = crypto.randomUUID();
  readonly cause: Cause;
  readonly #context: BotContext;
  readonly #subagents: Subagents;
  readonly #drafts: Drafts;
  readonly #abort = new AbortController();
  #endedBy: "stop" | "supersede" | undefined;
  readonly #runs: { id: string; label: string }[] = [];
  #earlier = new EarlierRuns();
  /** The last turn's notices, until the model has dealt with them. */
  #notices: string[] = [];

  constructor(context: BotContext, subagents: Subagents, cause: Cause) {
    this.#context = context;
    this.#subagents = subagents;
    this.#drafts = new Drafts(cause.session, cause.origin, context.send);
    this.cause = cause;
  }

  /** Aborts the model. For `stop`, the caller cancels the round. */
  abort(why: "stop" | "supersede"): void {
    if (this.#endedBy !== "stop") this.#endedBy = why;
    this.#abort.abort();
  }

  hasSpawned(run: string): boolean {
    return this.#runs.some(({ id }) => id === run);
  }

  async run(): Promise<TurnOutcome> {
    const { client, settings, memory } = this.#context;
    const { session, origin, messages, announce, notification } = this.cause;
    const isFromBots = messages.length > 0 && messages.every(({ author }) => author?.isBot);
    const round = await client.openRound({
      session,
      round: this.id,
      origin,
      inbound: inboundOf(this.cause),
      announces: announce?.runs,
      cause: notification ? "notification" : isFromBots ? "bot" : undefined,
      topic: notification?.topic,
      quietSeconds: notification?.quietSeconds,
      leaseSeconds: settings.leaseSeconds,
      idleSeconds: settings.turnSeconds + settings.postSeconds,
      waitSeconds: Infinity,
      send: this.#drafts.send,
    });
    // Not `AbortSignal.any`: Node 20 keeps its signal for ever once it has a listener.
    round.signal.addEventListener("abort", () => this.#abort.abort(round.signal.reason));
    if (round.signal.aborted) this.#abort.abort(round.signal.reason);
    const isLoop = messages.length > 0 && !round.skip && memory.countTurn(session, isFromBots);
    const isRepeat = notification && memory.hasNotified(session, String(notification.id));
    const isNeedless = round.start.degraded ? isLoop || isRepeat : round.start.isOwed === false;
    try {
      const result = await (round.skip
        ? round.end()
        : isNeedless
          ? round.end(this.#silence)
          : this.#answer(round));
      this.#follow(result);
      // A stop on another replica may have come before this turn's spawns reached the service.
      if (result.stopped === "cancelled") await this.#cancelRuns(round);
      const isLost = result.sent.some(({ state }) => state === "failed" || state === "unknown");
      if (isLost || result.interrupted) return "failed";
      if (notification) memory.notified(session, String(notification.id));
      return "handled";
    } catch (error) {
      return await this.#giveUp(round, error);
    }
  }

  async #answer(round: OpenRound): Promise<RoundResult> {
    const { session, announce, notification } = this.cause;
    const {
      handled = [],
      isRerun = false,
      earlierRuns,
      drafts,
      notices: failed = [],
    } = round.start;
    if (notification?.text !== undefined) return round.end(notification.text, { isFixed: true });
    this.#earlier = new EarlierRuns(earlierRuns);
    this.#drafts.reset(drafts);
    this.#notices = this.#context.notices.take(session);

    const messages = this.cause.messages.filter(({ id }) => !handled.includes(String(id)));
    const notices = [...failed, ...this.#notices, ...this.#earlier.notices()];
    const prompt = announce?.prompt ?? notification?.prompt ?? promptOf(messages);
    const request = { prompt, notices, messages, isRerun };
    let ending = await this.#respond(round, request);
    if (this.#isEmpty(ending)) {
      const again = { ...request, notices: [...notices, EMPTY_NOTICE], isRerun: true };
      ending = await this.#respond(round, again);
    }
    if (this.#isEmpty(ending)) throw new EmptyAnswer(ending.text);
    this.#notices = [];

    const result = await this.#end(round, ending);
    if (result.nudge === undefined) return result;
    const nudge = { ...request, prompt: result.nudge, notices: startedNotice(this.#runs) };
    return this.#end(round, await this.#respond(round, nudge, false));
  }

  get #silence(): string | undefined {
    return this.#context.settings.cleaning.silentTokens[0];
  }

  /** Only a user who asked is told of a failure. */
  get #errorText(): string | undefined {
    return (this.cause.messages.length > 0 && this.#context.settings.errorText) || undefined;
  }

  /** Whether the model left its user with nothing, without choosing to. The service checks results. */
  #isEmpty({ text, hasSent }: Ending): boolean {
    if (text === undefined || hasSent || this.#runs.length > 0 || this.cause.announce) return false;
    const { bare, blocks, hasToken } = parseTurn(text, this.#context.settings.cleaning);
    return bare === "" && blocks.length === 0 && !hasToken;
  }

  #end(round: OpenRound, { text, sendWasLast }: Ending): Promise<RoundResult> {
    // A turn that only spawned has handled its message, and a redelivery must not spawn again.
    const isSilent = text === undefined || (text.trim() === "" && this.#runs.length > 0);
    return round.end(isSilent ? this.#silence : text, { sendWasLast, errorText: this.#errorText });
  }

  #respond(round: OpenRound, request: Request, mayDraft = true): Promise<Ending> {
    const { session, origin, announce, notification } = this.cause;
    const { settings } = this.#context;
    // A turn that nobody is watching gets no drafts, and its text might be withheld as a repeat.
    const hasDrafts =
      mayDraft && settings.edit && settings.showsEarly && !announce && !notification;
    const timeout = new Error(`The model took over ${settings.turnSeconds} seconds.`);
    const timer = setTimeout(() => this.#abort.abort(timeout), settings.turnSeconds * 1000);
    const [subject] =
      announce?.runs ?? inboundOf({ ...this.cause, messages: [...request.messages] });
    return runModel(settings, round, hasDrafts ? this.#drafts : undefined, {
      ...request,
      prompt: [...request.notices, request.prompt].join("\n\n"),
      session,
      key: `${session}#${subject}`,
      chat: origin.platformId,
      thread: origin.threadId,
      signal: this.#abort.signal,
      spawn: (subagent, work) => this.#spawn(round, subagent, work),
    }).finally(() => clearTimeout(timer));
  }

  async #spawn(
    round: OpenRound,
    ...[subagent, work]: Parameters<BotTurn["spawn"]>
  ): Promise<string> {
    // A stopped subagent may ignore its signal, and go on calling this turn's `send`.
    const { origin } = this.cause;
    const spawner = { round, origin, earlier: this.#earlier, onStop: () => this.#abort.abort() };
    const id = await this.#subagents.spawn(spawner, subagent, work);
    this.#runs.push({ id, label: subagent.label });
    return id;
  }

  #follow(result: RoundResult): void {
    const { session, announce } = this.cause;
    this.#context.follow(session, result);
    // The service offers the results again sooner than the bot's next round of recovery.
    const isOwed = announce && result.interrupted;
    if (isOwed) this.#context.follow(session, { retryAfterSeconds: limits.interruptedSeconds });
  }

  #cancelRuns(round: OpenRound): Promise<void> {
    this.#subagents.stop(round.id);
    const runs = this.#runs.map(({ id }) => id);
    return this.#subagents.cancel(round.session, runs);
  }

  async #giveUp(round: OpenRound, error: unknown): Promise<TurnOutcome> {
    const { settings, follow } = this.#context;
    const { session } = this.cause;
    const isAborted = this.#endedBy !== undefined || round.signal.aborted;
    this.#abort.abort();
    this.#drafts.reset();
    if (this.#endedBy === "stop") {
      follow(session, await round.cancel());
      return "handled";
    }
    this.#context.notices.keep(session, { notices: this.#notices });
    const isSuperseded = this.#endedBy === "supersede" && !round.signal.aborted;
    if (isAborted) await this.#cancelRuns(round);
    else settings.onError(error);
    const errorText = isAborted ? undefined : this.#errorText;
    const text = error instanceof EmptyAnswer ? error.text : undefined;
    this.#follow(await round.interrupt({ errorText, text }));
    return isSuperseded ? "superseded" : "failed";
  }
}

/** `text` is wholly hidden, if there is any. The service keeps it, for an operator to release. */
class EmptyAnswer extends Error {
  override readonly name = "EmptyAnswer";
  readonly text: string | undefined;

  constructor(text: string | undefined) {
    super("The model gave no text for the user, twice.");
    this.text = text;
  }
}
