import { createClient } from "../client.ts";
import { toWord } from "../degraded/bodies.ts";
import type { BotContext, FollowUp } from "./context.ts";
import { Conversation } from "./conversation.ts";
import { Intake } from "./intake.ts";
import { placeOfJob } from "./job-ids.ts";
import { Memory } from "./memory.ts";
import { Notices } from "./notices.ts";
import { exactId, type Place, placeOf } from "./place.ts";
import { platformSend } from "./platform.ts";
import { clientOptionsOf, readSettings } from "./settings.ts";
import { reportEnd } from "./subagents.ts";
import type { Bot, BotOptions, Completion } from "./types.ts";

/** The key of the timer that recovers every session. No session has an empty name. */
const ALL_SESSIONS = "";

/**
 * Runs a bot's whole loop: turns, subagents, streaming, retries and recovery. Make one for a
 * process. It throws a `TypeError` for an option that cannot work.
 *
 * @example
 * const bot = createBot({
 *   url: process.env.REPLYONCE_URL,
 *   key: process.env.REPLYONCE_KEY,
 *   name: "shop",
 *   channel: "mychat",
 *   respond: (turn) => model.run(turn.prompt),
 *   post: ({ chat, text }) => platform.post(chat, text),
 * });
 * platform.onMessage(({ id, chat, text }) => bot.handle({ id, chat, text }));
 */
export function createBot(options: BotOptions): Bot {
  const settings = readSettings(options);
  const client = createClient(clientOptionsOf(settings));
  const send = platformSend(settings, track);
  const memory = new Memory();
  const notices = new Notices();
  const context: BotContext = { settings, client, send, memory, notices, track, follow };
  const conversations = new Map<string, Conversation>();
  const working = new Set<Promise<unknown>>();
  const timers = new Map<string, { at: number; timer: ReturnType<typeof setTimeout> }>();
  let isClosed = false;
  const intake = new Intake(context, conversationAt);

  function conversationAt(place: Place): Conversation {
    const { session } = place;
    const forgetIfIdle = (): void => {
      if (conversations.get(session)?.isIdle) conversations.delete(session);
    };
    const conversation =
      conversations.get(session) ??
      new Conversation({ ...context, track: (work) => track(work.finally(forgetIfIdle)) }, place);
    conversations.set(session, conversation);
    return conversation;
  }

  function track(work: Promise<unknown>): void {
    const tracked = work.catch(settings.onError).finally(() => working.delete(tracked));
    working.add(tracked);
  }

  function follow(session: string, followUp: FollowUp): void {
    const { announces = [], sent = [], retryAfterSeconds } = followUp;
    for (const announce of announces) {
      const { action, origin } = announce;
      if (action === "announce" && origin) conversationAt({ session, origin }).announce(announce);
      // It may be held by the lock of a process that has died, and then no round will hand it over.
      if (action === "hold" && announce.reason === "round-open") {
        recoverIn(announce.retryAfterSeconds ?? 0, session);
      }
    }
    notices.keep(session, followUp);
    if (retryAfterSeconds === undefined) return;
    const waiting = sent.filter(({ state }) => state === "retry").map((one) => one.session);
    for (const name of new Set([session, ...waiting])) recoverIn(retryAfterSeconds, name);
  }

  /** A session has one timer, for the soonest moment that was asked for. */
  function recoverIn(seconds: number, session: string): void {
    const at = Date.now() + seconds * 1000;
    if (isClosed || (timers.get(session)?.at ?? Infinity) <= at) return;
    clearTimeout(timers.get(session)?.timer);
    const timer = setTimeout(() => {
      timers.delete(session);
      if (session === ALL_SESSIONS) recoverAll();
      else track(recover(session));
    }, seconds * 1000);
    timers.set(session, { at, timer });
  }

  /** The next round of recovery does not wait for this one, which one slow chat could hold up. */
  function recoverAll(): void {
    if (settings.recoverSeconds !== false) recoverIn(settings.recoverSeconds, ALL_SESSIONS);
    track(recover());
  }

  async function recover(session?: string): Promise<void> {
    const { leaseSeconds } = settings;
    const result = await client.drainOutbox({ session, send, leaseSeconds });
    for (const announce of result.announces) follow(announce.session, { announces: [announce] });
    if (result.retryAfterSeconds !== undefined) {
      recoverIn(result.retryAfterSeconds, session ?? ALL_SESSIONS);
    }
  }

  async function complete({ run: given, findings, status, ...chat }: Completion): Promise<void> {
    const run = exactId("run", given);
    const { session, origin } = await placeOfJob(settings, run, chat);
    const word = toWord(status) ?? "ok";
    // A queue may try a failed job again, and its success must not pass for a repeat of the failure.
    const completion = word === "ok" ? undefined : word;
    const announce = await reportEnd(client, {
      session,
      origin,
      run,
      findings,
      status,
      completion,
    });
    const isRepeat = memory.report(session, run, word);
    if (!(isRepeat && announce.degraded)) follow(session, { announces: [announce] });
    // Only this process has the result, so the job's queue must keep it until it is told.
    if (announce.degraded) await conversations.get(session)?.told(announce);
  }

  async function idle(): Promise<void> {
    while (working.size > 0) await Promise.all(working);
    await client.flush();
  }

  if (settings.recoverSeconds !== false) recoverAll();
  return {
    handle: (message) => intake.take(message),
    notify: (notification) => intake.notify(notification),
    complete(completion) {
      const reported = intake.inOrder(() => complete(completion));
      track(Promise.allSettled([reported]));
      return reported;
    },
    async stop({ id, ...chat }) {
      const key = exactId("stop's id", id ?? crypto.randomUUID());
      await intake.inOrder(() => conversationAt(placeOf(settings, chat)).stop(key));
    },
    recover,
    idle: () => intake.inOrder(idle),
    close: () => {
      isClosed = true;
      for (const { timer } of timers.values()) clearTimeout(timer);
      return intake.inOrder(idle);
    },
  };
}
