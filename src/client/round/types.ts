import type { Announce } from "../../../schema/announce.ts";
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { MessageInput, Withheld } from "../../../schema/message.ts";
import type { Send, Sent } from "../sending/types.ts";
import type { Decision, Id } from "../types.ts";

/**
 * The fields of `round-start`, and how the round's messages are sent.
 *
 * @example
 * const options: OpenRoundOptions = { session: chatId, origin, inbound: message.id, send };
 */
export interface OpenRoundOptions
  extends Omit<Input<"round-start">, "round" | "leaseSeconds">,
    Pick<Input<"end-of-turn">, "destinations" | "policy" | "topic" | "quietSeconds"> {
  /** Default: a new id. A retry of a turn is a new round with the same `inbound`. */
  round?: Id;
  /** How long a dead host can block the session. A live one renews it. Default: 30. */
  leaseSeconds?: number | null;
  /** The lease is not renewed after this long with no message or spawn. Default: 900. */
  idleSeconds?: number;
  send: Send;
}

/**
 * The options of `openRound`, and how to run the model.
 *
 * @example
 * await client.runRound({ session, origin, send, runModel: (turn) => ask(turn.nudge ?? text) });
 */
export interface RoundOptions extends OpenRoundOptions {
  /** Runs the model and returns its final text. It is called again only for a nudge. */
  runModel(turn: Turn): Promise<string | (EndOptions & { text: string }) | null | undefined>;
}

/**
 * What a host may say of a turn beside its text.
 *
 * @example
 * await round.end(text, { sendWasLast: lastTool === "send_message" });
 */
export type EndOptions = Pick<Input<"end-of-turn">, "sendWasLast" | "isFixed" | "errorText">;

/**
 * A message's fields, all optional.
 *
 * @example
 * const note: ToolMessage = { text: "Looking…", role: "progress" };
 */
export type ToolMessage = Partial<MessageInput> &
  Pick<Input<"messages">, "draft" | "editsPlatformMessageId">;

/**
 * What a model's tools may do in a round. Messages go out one at a time, in the order of the calls.
 *
 * @example
 * const { id } = await turn.send({ text: "Looking…", role: "progress" });
 * if (id) await turn.edit(id, { text: "Your parcel arrives on Friday.", role: "final" });
 */
export interface RoundActions {
  readonly session: string;
  /** The round's id. */
  readonly id: string;
  /** Aborted once the round is cancelled, or displaced by a `takeover`. Give it to the model call. */
  readonly signal: AbortSignal;
  /** Sends a message, unless it is withheld. `to` defaults to the origin. */
  send(message: ToolMessage): Promise<ToolResult>;
  /** Rewrites the message that has this `id`, in the chat that it was sent to. */
  edit(id: Id, message: ToolMessage): Promise<ToolResult>;
  /** Records a message that the host has already sent by itself, so that nothing repeats it. */
  record(message: RecordedMessage): Promise<ToolResult>;
  /** Reports a subagent, whose result is owed to this round's origin. */
  spawn(run: Omit<Input<"spawn">, "session">): Promise<Decision<"spawn">>;
}

/**
 * A message that the host has sent by itself, with what became of it.
 *
 * @example
 * await round.record({ text: streamed, role: "final", platformMessageId: posted.id });
 */
export type RecordedMessage = Partial<MessageInput> & {
  /** Default: `delivered`. */
  state?: "delivered" | "failed" | "unknown";
  platformMessageId?: Id;
};

/**
 * One run of the model.
 *
 * @example
 * const runModel = (turn: Turn) => agent.run(turn.nudge ?? text, { signal: turn.signal });
 */
export interface Turn extends RoundActions {
  /** On the second run, the prompt to give the model. */
  nudge?: string;
}

/**
 * A round that its host ends. Call one of `end`, `interrupt` and `cancel` on every path.
 *
 * @example
 * const round = await client.openRound({ session, origin, inbound, send });
 * const result = await round.end(round.skip ? "" : await agent.run(text));
 */
export interface OpenRound extends RoundActions {
  /** Why the model must not be run. Such a round is closed already, and `end` gives its result. */
  readonly skip: "handled" | "cancelled" | undefined;
  /** Where `inbound` stood at the start. After `retry`, an earlier round may have sent a part. */
  readonly inboundState: Answer<"round-start">["inboundState"];
  /** All that `round-start` answered, such as what earlier tries have left. */
  readonly start: Decision<"round-start">;
  /** Sends what is due. Where the result has a `nudge`, run the model on it and call `end` again. */
  end(text?: string | null, options?: EndOptions): Promise<RoundResult>;
  /** Ends a round whose model failed, so that its message and its announces are run again. */
  interrupt(options?: Pick<Input<"end-of-turn">, "text" | "errorText">): Promise<RoundResult>;
  /** Sends nothing more. Unless `keepRuns` is set, the runs from this round's `spawn` go too. */
  cancel(options?: { keepRuns?: boolean }): Promise<RoundResult>;
}

/**
 * What became of a tool's message. As JSON it has only `state` and `reason`, to show to the model.
 *
 * @example
 * const execute = async ({ text }) => JSON.stringify(await turn.send({ text }));
 */
export interface ToolResult {
  /** After `retry` the outbox sends the message, so the model must not. */
  state: Sent["state"] | "withheld";
  /** Why it was withheld, or the platform's error. */
  reason?: string;
  /** The message's id, for `edit`. A withheld message has none. */
  readonly id?: string;
  readonly platformMessageId?: Id;
}

/**
 * What a round sent and withheld, and what it leaves for the host to do.
 *
 * @example
 * for (const { runs, origin, prompt } of result.announces) {
 *   await client.runRound({ session, origin, announces: runs, send, runModel: () => ask(prompt) });
 * }
 */
export interface RoundResult {
  sent: Sent[];
  withheld: Withheld[];
  /** Prompts for the agent's next turn, about a failed send or an unknown destination. */
  notices: string[];
  /** Completions that are due. Run a round for each, with its `prompt`, `origin` and `runs`. */
  announces: Announce[];
  /** The model was not run, because an earlier round handled this `inbound`. */
  alreadyAnswered: boolean;
  /** The client decided some of this round without the service, or without the lock. */
  degraded: boolean;
  /** From `OpenRound.end`: the round is still open, and this is the model's next prompt. */
  nudge?: string;
  /** The model failed, or its text was a provider's error. The same `inbound` may be run again. */
  interrupted?: true;
  /** Why the round's `signal` was aborted. */
  stopped?: "cancelled" | "displaced";
  /** A rate limit left messages in the outbox. Drain it after this long. */
  retryAfterSeconds?: number;
}
