import type { Claim, Handlers, MessageContext } from "./api.ts";
import { Chats } from "./chats.ts";
import { Children } from "./children.ts";
import { ExpectedSends } from "./expected.ts";
import { FanOuts } from "./fan-outs.ts";
import { fingerprint } from "./fingerprint.ts";
import { CallQueue } from "./queue.ts";
import type { Registration } from "./registration.ts";
import { type ChannelAddress, routeOf } from "./routes.ts";
import { Sends } from "./sends.ts";
import { parentWillAnswer } from "./settings.ts";
import { taskOf } from "./tasks.ts";
import { type GatewayTurn, TurnTracker } from "./turns.ts";

const ALREADY_TOLD = ["already-delivered", "already-summarised"];
const CLAIM = "The task has finished.";

/** What the plugin does at each of OpenClaw's hooks, in the order of a turn. */
export function createHandlers(registration: Registration): Handlers {
  const { client, enforcing, outlasting, warn } = registration;
  const queue = new CallQueue();
  const chats = new Chats(registration);
  const children = new Children(client, queue);
  const isBusy = (session: string): boolean => turns.isBusy(session);
  const fanOuts = new FanOuts({ client: enforcing, queue, chats, isBusy, outlasting, warn });
  const turns = new TurnTracker({ client, queue, children, fanOuts });
  const expected = new ExpectedSends();
  const sends = new Sends({ client, queue, expected, fanOuts });

  /**
   * Skips the model for a result that the user already has. OpenClaw treats a silent announce as a
   * failure, but accepts a cancelled send. So the plugin answers the turn with a line of its own,
   * and then cancels the send of that line, or of the findings.
   */
  async function claim(turn: GatewayTurn): Promise<Claim> {
    await turns.end(turn);
    turns.withholdFindings(turn);
    expected.fromFallback(turn);
    turn.unwanted.push(fingerprint(CLAIM));
    return { handled: true, reply: { text: CLAIM } };
  }

  return {
    async gateway_start() {
      // A failure has been logged, and must not count against the gateway's start.
      if (!registration.settings.url) await registration.ownService.open().catch(() => {});
    },

    // It fires for a reload of the plugin too.
    gateway_stop: () => registration.ownService.close(),

    async before_agent_reply({ cleanedBody }, context) {
      const turn = await turns.start(cleanedBody, context);
      if (turn) chats.rememberTurn(context);
      // `already-announced` is not in the list: OpenClaw announces again only if its first try
      // failed.
      if (!turn?.announce || !ALREADY_TOLD.includes(turn.announce.reason)) return undefined;
      return claim(turn);
    },

    before_prompt_build(_, context) {
      const turn = turns.find(context);
      return { appendContext: turn && turns.guard(turn) };
    },

    before_tool_call(call, context) {
      // A throw from this hook would block the tool.
      try {
        const turn = turns.find(context);
        const timeout = registration.api.config?.agents?.defaults?.subagents?.runTimeoutSeconds;
        if (turn) turn.lastCall = { id: call.toolCallId, isSendToChat: false };
        if (call.toolName === "message") expected.fromTool(turn, call);
        if (call.toolName === "sessions_spawn") turn?.tasks.push(taskOf(call.params, timeout));
      } catch {
        warn("replyonce: could not read a tool call, so it goes ahead unjudged.");
      }
    },

    after_tool_call: ({ toolCallId }) => expected.withdraw(toolCallId),

    async subagent_spawned(child, { requesterSessionKey }) {
      if (!requesterSessionKey) return;
      const turn = turns.latest(requesterSessionKey);
      if (!turn) return children.spawnedBySubagent(requesterSessionKey, child);
      chats.remember(child.requester ?? {});
      await children.spawned(turn, child, parentWillAnswer(registration.settings, child));
    },

    async before_agent_finalize({ lastAssistantMessage = "" }, context) {
      const turn = turns.find(context);
      if (turn) await turns.finish(turn, lastAssistantMessage);
    },

    async agent_end({ success }, context) {
      const turn = turns.find(context);
      if (!turn) return children.turnEnded(context, success);
      expected.fromFallback(turn);
      // End the round here too, since `before_agent_finalize` does not fire for a turn that failed
      // or ended in a tool call.
      await turns.end(turn, { interrupted: success === false || undefined });
    },

    reply_payload_sending(reply, context) {
      expected.fromReply(
        turns.find(reply),
        reply,
        routeOf(addressOf(context, context.conversationId)),
      );
    },

    async message_sending(message, context) {
      const to = chats.remember(addressOf(context, message.to, message.threadId));
      return to && sends.judge(to, message);
    },

    async message_sent(message, context) {
      const to = routeOf(addressOf(context, message.to));
      if (to) await sends.report(to, message);
    },

    async subagent_ended(event) {
      expected.withdraw(event.runId);
      const cancel = await children.ended(event);
      if (cancel) fanOuts.takeOver(cancel.session, cancel);
    },
  };
}

function addressOf(
  { channelId: channel, accountId }: MessageContext,
  to?: string,
  threadId?: string | number,
): ChannelAddress {
  return { channel, accountId, to, threadId };
}
