import type { Route } from "../../../schema/message.ts";
import type { OpenRound, Outgoing, Send, SendResult } from "../index.ts";
import { attempt } from "../sending/attempt.ts";
import { partPayload } from "./platform.ts";

/** Replaces a draft that the finished reply is too short to fill. Platforms refuse an empty edit. */
const BLANK = "…";

/** A message that is in the chat. */
export interface Posted {
  platformMessageId: string;
  text: string;
}

interface PostedDraft {
  /** The id of its row in the service. */
  id: string;
  platformMessageId: string;
  /** Undefined where this process cannot know what the chat shows. */
  shown: string | undefined;
}

/**
 * The messages that show one streamed reply, a message a part.
 *
 * A draft goes straight to the platform and is recorded afterwards. Sent through the round, it
 * would be retried after a rate limit or a crash, and arrive when it is out of date.
 */
export class Drafts {
  readonly #round: OpenRound;
  readonly #to: Route;
  readonly #send: Send;
  #drafts: PostedDraft[] = [];

  constructor(round: OpenRound, to: Route, send: Send) {
    this.#round = round;
    this.#to = to;
    this.#send = send;
  }

  get isEmpty(): boolean {
    return this.#drafts.length === 0;
  }

  /** Takes over the drafts of a turn that never finished, so that the chat keeps no half answer. */
  async adopt(posted: Posted[]): Promise<void> {
    for (const message of posted) await this.#record(message, undefined);
  }

  /** Posts or edits the first part that is out of date. Returns undefined where none is. */
  async update(parts: string[]): Promise<SendResult | undefined> {
    const index = parts.findIndex((part, at) => part !== this.#drafts[at]?.shown);
    const text = parts[index];
    if (text === undefined) return undefined;
    const draft = this.#drafts[index];
    return draft ? this.#edit(draft, text) : this.#post(text);
  }

  /** Makes the chat show `parts`, and records them as replies. A later draft is a new message. */
  async finish(parts: string[], role?: "final"): Promise<void> {
    const drafts = this.#drafts;
    this.#drafts = [];
    for (const [index, text] of parts.entries()) {
      const draft = drafts[index];
      if (draft && (await this.#rewrite(draft, text, role))) continue;
      await this.#round.send({ text, role, payload: partPayload() });
    }
    for (const draft of drafts.slice(parts.length)) await this.#rewrite(draft, BLANK, "progress");
  }

  /** False where the user may not have the text, as when they have deleted the draft. */
  async #rewrite(draft: PostedDraft, text: string, role?: "final" | "progress"): Promise<boolean> {
    const { state } =
      text === draft.shown
        ? await this.#round.record({ text, role, operation: "edit", edits: draft.id })
        : await this.#round.edit(draft.id, { text, role });
    return state !== "failed" && state !== "unknown";
  }

  async #post(text: string): Promise<SendResult> {
    const result = await this.#call({ text });
    if (result.state !== "delivered") return result;
    const { platformMessageId } = result;
    if (platformMessageId === undefined) {
      throw new TypeError("replyonce: post must return the platformMessageId that edit needs");
    }
    const isKept = await this.#record({ text, platformMessageId: String(platformMessageId) }, text);
    return isKept ? result : { state: "failed" };
  }

  async #edit(draft: PostedDraft, text: string): Promise<SendResult> {
    const edit = { edits: draft.id, editsPlatformMessageId: draft.platformMessageId };
    const result = await this.#call({ text, operation: "edit", ...edit });
    if (result.state === "delivered") draft.shown = text;
    if (result.state === "unknown") draft.shown = undefined;
    return result;
  }

  /** False where the service withholds it: the round is cancelled, or a twin has answered. */
  async #record(message: Posted, shown: string | undefined): Promise<boolean> {
    const { id } = await this.#round.record({
      ...message,
      role: "progress",
      payload: partPayload(),
    });
    if (id === undefined) return false;
    this.#drafts.push({ id, platformMessageId: message.platformMessageId, shown });
    return true;
  }

  #call(message: Omit<Outgoing, "session" | "id" | "to">): Promise<SendResult> {
    // As short as the service's own ids, so that it fits Discord's nonce.
    const id = crypto.randomUUID().slice(-23);
    return attempt(this.#send, { ...message, session: this.#round.session, id, to: this.#to });
  }
}
