import { clean } from "../../text/clean.ts";
import { split } from "../../text/split.ts";
import type { OpenRound, ToolResult } from "../index.ts";
import type { Drafts } from "./drafts.ts";
import { partPayload } from "./platform.ts";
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
  const stream = new Stream(settings, drafts);

  // Models call tools in parallel, and may not wait for them. The round must outlast them all.
  let actions: Promise<unknown> = Promise.resolve();
  function inOrder<T>(action: () => Promise<T>): Promise<T> {
    const done = actions.then(() => signal.throwIfAborted()).then(action);
    actions = done.catch(() => undefined);
    return done;
  }
  const tools: Pick<BotTurn, "send" | "spawn"> = {
    send: (text, more) =>
      inOrder(async () => {
        await stream.breakFor(more?.role);
        return sendInParts(settings, round, text, more);
      }),
    spawn: (subagent, work) => inOrder(() => turn.spawn(subagent, work)),
  };

  async function read(): Promise<void> {
    const reply = (await settings.respond({ ...turn, ...tools })) ?? "";
    if (typeof reply === "string") await actions;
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

/** The service splits only a turn's final text. Files and buttons go with the last part. */
async function sendInParts(
  { maxLength, cleaning }: Settings,
  round: OpenRound,
  ...[text, more = {}]: Parameters<BotTurn["send"]>
): Promise<ToolResult> {
  const parts = text.length > maxLength ? split(clean(text, cleaning), maxLength) : [text];
  const last = parts.pop();
  for (const part of parts) {
    const { to, role } = more;
    const result = await round.send({ to, role, text: part, payload: partPayload() });
    if (result.state !== "delivered" && result.state !== "retry") return result;
  }
  return round.send({ payload: parts.length > 0 ? partPayload() : undefined, ...more, text: last });
}

/** A model call that ignores its signal must not hold up the chat. */
function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
