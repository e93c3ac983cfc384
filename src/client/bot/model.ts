import type { OpenRound } from "../index.ts";
import type { Drafts } from "./drafts.ts";
import { Sender } from "./sender.ts";
import type { Settings } from "./settings.ts";
import { Stream } from "./stream.ts";
import type { BotTurn } from "./types.ts";

/** Calls `respond` once, and reads its reply. Returns the text that the chat does not have yet. */
export async function runModel(
  settings: Settings,
  round: OpenRound,
  drafts: Drafts | undefined,
  turn: Omit<BotTurn, "send">,
): Promise<string> {
  const { signal } = turn;
  signal.throwIfAborted();
  const sender = new Sender(settings, round);
  const stream = new Stream(settings, sender, drafts);

  // Models call tools in parallel, and may not wait for them. The round ends only after the last.
  let actions: Promise<unknown> = Promise.resolve();
  function inOrder<T>(action: () => Promise<T>): Promise<T> {
    const done = actions.then(action);
    actions = done.catch(() => undefined);
    return done;
  }
  const tools: Pick<BotTurn, "send" | "spawn"> = {
    send: (text, more) =>
      inOrder(async () => {
        // A subagent can outlive a failed turn, and a throw here would cost the user its result.
        if (signal.aborted) return { state: "withheld", reason: "cancelled" };
        await stream.breakFor(text, more?.role);
        return sender.send(text, more);
      }),
    spawn: (subagent, work) =>
      inOrder(() => {
        signal.throwIfAborted();
        return turn.spawn(subagent, work);
      }),
  };

  async function read(): Promise<void> {
    const reply = (await settings.respond({ ...turn, ...tools })) ?? "";
    if (typeof reply === "string") await actions;
    else if (!(Symbol.asyncIterator in Object(reply) || Symbol.iterator in Object(reply))) {
      throw new TypeError(
        "replyonce: respond must return a string, a stream of strings or nothing",
      );
    }
    for await (const chunk of typeof reply === "string" ? [reply] : reply) {
      signal.throwIfAborted();
      if (typeof chunk !== "string") throw new TypeError("replyonce: a stream must yield strings");
      stream.add(chunk);
    }
  }

  try {
    await unlessAborted(read(), signal);
  } finally {
    await actions;
    await stream.freeze();
  }
  signal.throwIfAborted();
  return stream.finish();
}

/** A model call that ignores its signal must not hold up the chat. */
function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
