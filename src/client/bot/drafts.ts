import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { OpenRound } from "../round/types.ts";
import { attempt } from "../sending/attempt.ts";
import type { Outgoing, Send, SendResult } from "../sending/types.ts";
import { newSendId } from "./platform.ts";

interface ShownDraft {
  /** The id of its row in the service. */
  id: string;
  platformMessageId: string;
  /** Undefined where this process cannot know what the chat shows. */
  text?: string;
}

/**
 * The messages that show one streamed reply, a message a part. A new one waits its turn in the
 * chat's line, and is then edited in place. The service has the finished text written over them.
 */
export class Drafts {
  readonly #session: string;
  readonly #to: Route;
  readonly #send: Send;
  #shown: ShownDraft[] = [];
  /** What the service has been seen to fill. From then on, only it chooses a text's draft. */
  #isFilling = false;
  /** Set while a new draft is being posted. It holds what the platform said. */
  #posting: SendResult | undefined;

  constructor(session: string, to: Route, send: Send) {
    this.#session = session;
    this.#to = to;
    this.#send = send;
  }

  get isEmpty(): boolean {
    return this.#shown.length === 0;
  }

  /** Takes over an earlier try's drafts, or with none given, leaves its own as they stand. */
  reset(shown: ShownDraft[] = []): void {
    this.#shown = [...shown];
    this.#isFilling = false;
  }

  /** Posts or edits the first part that is out of date. Returns undefined where none is. */
  async update(round: OpenRound, parts: string[]): Promise<SendResult | undefined> {
    const index = parts.findIndex((part, at) => part !== this.#shown[at]?.text);
    const text = parts[index];
    if (text === undefined) return undefined;
    const draft = this.#shown[index];
    return draft
      ? attempt(() => this.#edit(draft, text), this.#outgoing(text))
      : this.#post(round, text);
  }

  /** The round's `send`. It spares the platform an edit that would change nothing. */
  readonly send: Send = async (message) => {
    const named = this.#shown.find(({ id }) => id === message.edits);
    this.#isFilling ||= named !== undefined;
    const draft = named ?? (this.#isDecidedLocally(message) ? this.#shown[0] : undefined);
    if (this.#posting) return Object.assign(this.#posting, await this.#send(message));
    if (!draft) return (await this.#send(message)) ?? undefined;
    if (named) return this.#edit(draft, message.text);
    this.#shown.shift();
    const result = await attempt(() => this.#edit(draft, message.text), message);
    if (result.state === "delivered") return result;
    this.reset();
    return (await this.#send(message)) ?? undefined;
  };

  /** In an outage the finished text comes as plain posts, though its drafts are in the chat. */
  #isDecidedLocally({ to, operation, files, payload, kind = "chat" }: Outgoing): boolean {
    const isPlain = kind === "chat" && !operation && !files?.length && payload === undefined;
    return isPlain && !this.#isFilling && sameRoute(to, this.#to);
  }

  async #post(round: OpenRound, text: string): Promise<SendResult> {
    const result: SendResult = {};
    this.#posting = result;
    const sent = round.send({ text, role: "progress", draft: true });
    const { state, id, platformMessageId } = await sent.finally(() => (this.#posting = undefined));
    if (result.state === "retry") return result;
    if (state !== "delivered" || id === undefined) return { state: "failed" };
    if (platformMessageId === undefined) {
      throw new TypeError("replyonce: post must return the platformMessageId that edit needs");
    }
    this.#shown.push({ id, platformMessageId: String(platformMessageId), text });
    return { state };
  }

  async #edit(draft: ShownDraft, text: string): Promise<SendResult> {
    const { id: edits, platformMessageId, text: before } = draft;
    if (text === before) return { platformMessageId };
    const edit = { operation: "edit", edits, editsPlatformMessageId: platformMessageId } as const;
    draft.text = undefined;
    const result = (await this.#send({ ...this.#outgoing(text), ...edit })) ?? {};
    const state = result.state ?? "delivered";
    if (state !== "unknown") draft.text = state === "delivered" ? text : before;
    return { ...result, platformMessageId };
  }

  #outgoing(text: string): Outgoing {
    return { session: this.#session, id: newSendId(), to: this.#to, text };
  }
}
