import { createClient } from "../client.ts";
import { Recent } from "../recent.ts";
import type { BotContext, FollowUp } from "./context.ts";
import { Conversation } from "./conversation.ts";
import { Intake, placeOf } from "./intake.ts";
import { failedTellings, readPast } from "./past.ts";
import { platformSend } from "./platform.ts";
import { waitAfter } from "./retries.ts";
import { readSettings } from "./settings.ts";
import type { Bot, BotOptions } from "./types.ts";

const NOTICES_KEPT = 10;

/**
 * Runs a bot's whole loop: turns, subagents, streaming, rate limits and recovery. Make one for a
 * process. It throws a `TypeError` for an option that cannot work.
 *
 * @example
 * const bot = createBot({
 *   url: process.env.REPLYONCE_URL,
 *   key: process.env.REPLYONCE_KEY,
 *   channel: "mychat",
 *   respond: (turn) => model.run(turn.prompt),
 *   post: ({ chat, text }) => platform.post(chat, text),
 * });
 * platform.onMessage(({ id, chat, text }) => bot.handle({ id, chat, text }));
 */
export function createBot(options: BotOptions): Bot {
  const settings = readSettings(options);
  const client = createClient(settings);
  const send = platformSend(settings);
  const drains = new Set<Promise<unknown>>();
  const drained = (): Promise<unknown> => Promise.allSettled(drains);
  const context: BotContext = {
    settings,
    client,
    send,
    track,
    follow,
    later,
    drained,
    takeNotices,
  };
  const conversations = new Map<string, Conversation>();
  const notices = new Recent<string[]>();
  const working = new Set<Promise<unknown>>();
  const timers = new Set<ReturnType<typeof setTimeout>>();
  let isClosed = false;
  const intake = new Intake(context, ({ session, origin }, message) =>
    conversationOf(session).answer(origin, message),
  );

  function conversationOf(session: string): Conversation {
    const forgetIfIdle = (): void => {
      if (conversations.get(session)?.isIdle) conversations.delete(session);
    };
    const conversation =
      conversations.get(session) ??
      new Conversation({ ...context, track: (work) => track(work.finally(forgetIfIdle)) }, session);
    conversations.set(session, conversation);
    return conversation;
  }

  function track(work: Promise<unknown>): void {
    const tracked = work.catch(settings.onError).finally(() => working.delete(tracked));
    working.add(tracked);
  }

  function follow(
    session: string,
    { announces = [], notices: told = [], sent = [], retryAfterSeconds }: FollowUp,
  ): void {
    for (const announce of announces) {
      const isOurs = announce.origin?.channelType === settings.channel;
      if (announce.action === "announce" && isOurs) conversationOf(session).announce(announce);
    }
    // A draft that cannot be edited is followed by a new message, so its notice would mislead.
    const ofEdits = sent.filter(({ operation }) => operation).map(({ notice }) => notice);
    const added = told.filter((notice) => !ofEdits.includes(notice));
    if (added.length > 0) {
      const kept = [...takeNotices(session), ...added].slice(-NOTICES_KEPT);
      notices.set(session, "notices", kept, kept.join().length);
    }
    if (retryAfterSeconds !== undefined) later(retryAfterSeconds, () => recover(session));
  }

  function takeNotices(session: string): string[] {
    const taken = notices.get(session, "notices") ?? [];
    if (taken.length > 0) notices.set(session, "notices", []);
    return taken;
  }

  function later(seconds: number, work: () => Promise<void>): void {
    if (isClosed) return;
    const timer = setTimeout(() => {
      timers.delete(timer);
      track(work());
    }, seconds * 1000);
    timers.add(timer);
  }

  async function recover(session?: string): Promise<void> {
    const drain = client.drainOutbox({ session, send }).finally(() => drains.delete(drain));
    drains.add(drain);
    const { announces, sent, retryAfterSeconds } = await drain;
    for (const message of sent) {
      if (message.notice) follow(message.session, { notices: [message.notice], sent: [message] });
    }
    for (const announce of announces) {
      const failures = failedTellings(await readPast(client, announce.session), announce.runs);
      if (waitAfter(failures.length) !== undefined)
        follow(announce.session, { announces: [announce] });
    }
    if (retryAfterSeconds !== undefined) later(retryAfterSeconds, () => recover(session));
  }

  function recoverEvery(seconds: number): Promise<void> {
    return recover().finally(() => later(seconds, () => recoverEvery(seconds)));
  }

  async function idle(): Promise<void> {
    while (working.size > 0) await Promise.all(working);
    await client.flush();
  }

  if (settings.inbox) track(intake.resume());
  if (settings.recoverSeconds !== false) track(recoverEvery(settings.recoverSeconds));
  return {
    handle: (message) => intake.take(message),
    stop: async (chat) => conversationOf(placeOf(settings.channel, chat).session).stop(),
    recover,
    idle,
    close: () => {
      isClosed = true;
      for (const timer of timers) clearTimeout(timer);
      return idle();
    },
  };
}
