import { parseText } from "../../text/clean.ts";
import type { ReplyPart } from "../index.ts";
import { answerOf, answersAmong, type Earlier } from "./answer.ts";
import { isSend, SEND_TOOL, SPAWN_TOOL } from "./tools.ts";

const OPENER = "<think>";
const CLOSER = "</think>";

/** How providers say that they ran out of tokens, or that a filter stopped the model. */
const CUT_OFF =
  /^(?:length|max_tokens|model_context_window_exceeded|incomplete|content[-_]filter(?:ed)?|refusal|safety|recitation)$/i;

/**
 * Follows the steps of an agent's loop, in any framework, and makes one reply of them. A step is
 * one call of the model, with the tool calls that it asked for. Each method returns what `respond`
 * should yield next.
 *
 * Text is passed on as it comes, so that it can be shown in drafts. A tool call then takes it back
 * as a working note, unless the call is a send: the bot posts such a text before that message.
 */
export class Steps {
  /** The text since the step began, or since its latest tool call that was not a send. */
  #text = "";
  #earlier: Earlier[] = [];
  /** The text that this step's tool calls took back. */
  #takenBack: Earlier | undefined;
  #tools = new Set<string>();
  #hasSent = false;
  #sendWasLast: boolean | undefined;
  #cutOffBy: string | undefined;
  /**
   * Some models start each step with reasoning that has no opening tag, which would look like an
   * answer. Once one step has, each later one is held back until its closing tag comes.
   */
  #omitsOpener = false;
  #isHolding = false;

  /** After a call of the send tool: what goes out before its message. */
  get text(): string {
    return this.#text;
  }

  /** Starts a step. */
  *start(): Generator<ReplyPart> {
    yield* this.#closeStep();
    if (this.#text !== "") yield* this.#takeBack();
    this.#takenBack = undefined;
    this.#cutOffBy = undefined;
    this.#isHolding = this.#omitsOpener;
  }

  *add(chunk: string): Generator<ReplyPart> {
    this.#text += chunk;
    if (!this.#isHolding) yield { text: chunk };
    else if (this.#text.includes(CLOSER, this.#text.length - chunk.length - CLOSER.length)) {
      yield* this.#release();
    }
  }

  /** Makes this the step's text so far, as when a provider's retry starts the step again. */
  *replace(text: string): Generator<ReplyPart> {
    if (text === this.#text) return;
    this.#text = "";
    this.#isHolding = this.#omitsOpener;
    yield { restart: true };
    yield* this.add(text);
  }

  /** The model calls a tool. Report the call again once its `input` is known. */
  *call(tool: string, input?: unknown): Generator<ReplyPart> {
    this.#tools.add(tool);
    if (tool === SEND_TOOL && this.#text === "" && this.#takenBack) {
      this.#text = this.#takenBack.text;
      this.#takenBack = undefined;
      this.#earlier.pop();
      this.#isHolding = true;
    }
    if (this.#tools.has(SEND_TOOL)) yield* this.#release();
    else if (this.#text !== "") yield* this.#takeBack();
    if (tool === SPAWN_TOOL && this.#takenBack) this.#takenBack.spawns = true;
    const message = tool === SEND_TOOL ? Object(input).text : undefined;
    if (typeof message === "string") yield* this.#putBackBefore(message);
  }

  /** One of the step's tools has returned this. */
  returned(output: unknown): void {
    this.#hasSent ||= isSend(output);
  }

  /** The model has stopped, for this reason in its provider's words. */
  stopped(reason: unknown): void {
    if (typeof reason === "string" && CUT_OFF.test(reason)) this.#cutOffBy = reason;
  }

  /** Ends the loop. It throws where the last step was cut off. */
  *end(): Generator<ReplyPart> {
    yield* this.#closeStep();
    const { text, sendWasLast } = this.reply();
    if (text === this.#text || text === this.#withOpener()) yield* this.#release();
    else yield { restart: true, text };
    if (sendWasLast !== undefined) yield { sendWasLast };
  }

  /** After `end`: all of the text since the last send, for a caller that does not stream. */
  reply(): { text: string; sendWasLast: boolean | undefined } {
    if (this.#cutOffBy) {
      throw new Error(`The model's answer was cut off, with the reason "${this.#cutOffBy}".`);
    }
    const last = this.#earlier.length > 0 ? this.#withOpener() : this.#text;
    return { text: answerOf(this.#earlier, last), sendWasLast: this.#sendWasLast };
  }

  *#closeStep(): Generator<ReplyPart> {
    if (this.#hasSent) {
      // A model that called another tool in the same step learned something after it wrote the send.
      this.#sendWasLast = this.#tools.size === 1;
      this.#omitsOpener ||= lacksOpener(this.#text);
      // The bot keeps a text that only the service can route, and the next must not run into it.
      if (this.#text !== "") yield { text: "\n\n" };
      this.#text = "";
      this.#earlier = [];
    } else if (this.#tools.size > 0) {
      // Until our tool has sent, the fact is left out: one of the host's own tools may be a send.
      this.#sendWasLast &&= false;
      // The send was refused for its arguments, so the bot has not posted the text before it.
      if (this.#tools.has(SEND_TOOL) && this.#text !== "") yield* this.#takeBack();
    }
    this.#tools.clear();
    this.#hasSent = false;
  }

  *#takeBack(): Generator<ReplyPart> {
    this.#omitsOpener ||= lacksOpener(this.#text);
    this.#takenBack = { text: this.#withOpener(), spawns: false };
    this.#earlier.push(this.#takenBack);
    this.#text = "";
    yield { restart: true };
  }

  /** An answer from an earlier step goes out before a message, as it would before a final text. */
  *#putBackBefore(message: string): Generator<ReplyPart> {
    const own = this.#withOpener();
    const answers = answersAmong(this.#earlier.splice(0), `${own}\n\n${message}`);
    this.#takenBack = undefined;
    if (answers.length === 0) return;
    this.#text = [...answers, own].join("\n\n");
    yield { restart: true, text: this.#text };
  }

  /** Passes on what was held back. A step that ends with no closing tag had no reasoning. */
  *#release(): Generator<ReplyPart> {
    if (!this.#isHolding) return;
    this.#isHolding = false;
    yield { text: this.#withOpener() };
  }

  /** The text as it can stand after another, which its closing tag would otherwise hide too. */
  #withOpener(): string {
    const text = this.#text;
    const needsOne = this.#omitsOpener ? closesOnly(text) : lacksOpener(text);
    return needsOne ? OPENER + text : text;
  }
}

function closesOnly(text: string): boolean {
  return text.includes(CLOSER) && !text.includes(OPENER);
}

/** `hidden` holds what a tag with no partner hides. A tag inside code hides nothing. */
function lacksOpener(text: string): boolean {
  return (
    closesOnly(text) && parseText(text, { silentTokens: [], messageTags: false }).hidden.length > 0
  );
}
