import type { Chat } from "chat";
import type { BotOptions, BotTurn, Reply } from "../../index.ts";
import { platformOf } from "./platforms.ts";

/** Shows that the bot is typing while `respond` answers someone. Nobody waits for any other turn. */
export function withTyping(chat: Chat, respond: BotOptions["respond"]): BotOptions["respond"] {
  return async (turn) => {
    if (turn.messages.length === 0) return respond(turn);
    const stop = startTyping(chat, turn);
    let reply: Reply;
    try {
      reply = await respond(turn);
      return isStream(reply) ? thenStop(reply, stop) : reply;
    } finally {
      if (!isStream(reply)) stop();
    }
  };
}

function isStream(reply: Reply): reply is Extract<Reply, AsyncIterable<unknown>> {
  return Symbol.asyncIterator in Object(reply);
}

async function* thenStop<Part>(
  stream: AsyncIterable<Part>,
  stop: () => void,
): AsyncGenerator<Part> {
  try {
    yield* stream;
  } finally {
    stop();
  }
}

/** Returns how to stop. No reply waits for a sign of typing, or fails with it. */
function startTyping(chat: Chat, { chat: threadId, signal }: BotTurn): () => void {
  const { adapter } = chat.thread(threadId);
  let calls: Promise<unknown> = chat.initialize().catch(() => {});
  const inOrder = (call: () => Promise<void> | undefined): void => {
    calls = calls.then(call).catch(() => {});
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isStopped = false;

  function renew(): void {
    inOrder(async () => {
      if (isStopped) return;
      await adapter.startTyping(threadId);
      if (!isStopped) timer = setTimeout(renew, platformOf(adapter.name).typingSeconds * 1000);
    });
  }

  function stop(): void {
    if (isStopped) return;
    isStopped = true;
    clearTimeout(timer);
    // After a silent turn, Slack would show its status for two minutes. An empty one clears it.
    inOrder(() =>
      adapter.name === "slack" ? adapter.startTyping(threadId, "") : adapter.endTyping?.(threadId),
    );
  }

  renew();
  signal.addEventListener("abort", stop);
  return stop;
}
