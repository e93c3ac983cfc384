import type { OpenRound } from "../round/types.ts";
import type { Drafts } from "./drafts.ts";
import type { Settings } from "./settings.ts";
import { Stream } from "./stream.ts";
import type { BotTurn, Reply, ReplyPart } from "./types.ts";

/** How one call of `respond` ended. */
export interface Ending {
  /** The text that the chat does not have yet. Undefined where `respond` returned nothing. */
  text: string | undefined;
  sendWasLast: boolean | undefined;
  /** It sent a message that is not a progress note. */
  hasSent: boolean;
}

/** Calls `respond` once, and reads its reply. */
export async function runModel(
  settings: Settings,
  round: OpenRound,
  drafts: Drafts | undefined,
  turn: Omit<BotTurn, "send" | "edit">,
): Promise<Ending> {
  const { signal } = turn;
  signal.throwIfAborted();
  const stream = new Stream(settings, round, drafts);
  const ending: Ending = { text: undefined, sendWasLast: undefined, hasSent: false };

  // Models call tools in parallel, and may not wait for them. The round ends only after the last.
  let actions: Promise<unknown> = Promise.resolve();
  function inOrder<T>(action: () => Promise<T>): Promise<T> {
    const done = actions.then(action);
    actions = done.catch(() => undefined);
    return done;
  }
  // A subagent can outlive a failed turn, and a throw here would cost the user its result.
  const cancelled = { state: "withheld", reason: "cancelled" } as const;
  const tools: Pick<BotTurn, "send" | "edit" | "spawn"> = {
    send: (text, more) =>
      inOrder(async () => {
        if (signal.aborted) return cancelled;
        const files = more?.files ? [more.files].flat().map(nameOf) : undefined;
        await stream.breakFor(text, more?.role);
        ending.hasSent ||= stream.hasSent || more?.role !== "progress";
        return round.send({ ...more, text, files }).finally(() => stream.resume());
      }),
    edit: (editsPlatformMessageId, text, more) =>
      inOrder(async () => {
        if (signal.aborted) return cancelled;
        ending.hasSent = true;
        return round.send({ ...more, text, operation: "edit", editsPlatformMessageId });
      }),
    spawn: (subagent, work) =>
      inOrder(() => {
        signal.throwIfAborted();
        return turn.spawn(subagent, work);
      }),
  };

  async function read(): Promise<boolean> {
    const reply = await settings.respond({ ...turn, ...tools });
    if (reply === undefined || reply === null) return false;
    if (!isStream(reply)) await actions;
    for await (const part of isStream(reply) ? reply : [reply]) {
      signal.throwIfAborted();
      const { text, restart, sendWasLast = ending.sendWasLast } = toPart(part);
      if (restart) stream.restart();
      stream.add(text);
      ending.sendWasLast = sendWasLast;
    }
    return true;
  }

  try {
    const hasReply = await unlessAborted(read(), signal);
    await actions;
    signal.throwIfAborted();
    return { ...ending, text: hasReply ? await stream.end() : undefined };
  } finally {
    await actions;
    await stream.end();
  }
}

/** Only names are stored, so any other field would be missing when the send is tried again. */
function nameOf(file: string | { name: string }): string {
  if (typeof file === "string") return file;
  const { name, ...rest } = Object(file);
  const isPlain = Object.getPrototypeOf(Object(file)) === Object.prototype;
  if (isPlain && typeof name === "string" && Object.keys(rest).length === 0) return name;
  throw new TypeError(
    "replyonce: each of send's files must be a name, a path or a URL. Put other fields in payload",
  );
}

function isStream(reply: Reply): reply is AsyncIterable<string | ReplyPart> {
  const value = typeof reply === "object" ? Object(reply) : {};
  return Symbol.asyncIterator in value || Symbol.iterator in value;
}

function toPart(part: unknown): ReplyPart & { text: string } {
  // Providers give null for a chunk or a message that has no text.
  const fields = typeof part === "object" && part ? part : { text: part };
  const { text: given, restart, sendWasLast } = fields as ReplyPart;
  const text = given ?? "";
  const isPart =
    typeof text === "string" && ("text" in fields || (restart ?? sendWasLast) !== undefined);
  if (isPart) return { text, restart, sendWasLast };
  throw new TypeError(
    "replyonce: respond must return a string, { text }, a stream of those, or nothing",
  );
}

/** A model call that ignores its signal must not hold up the chat. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
