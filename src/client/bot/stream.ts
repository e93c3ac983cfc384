import { parseTurn } from "../../text/blocks.ts";
import { visibleDraft } from "../../text/draft.ts";
import { split } from "../../text/split.ts";
import type { OpenRound } from "../round/types.ts";
import type { Drafts } from "./drafts.ts";
import type { Settings } from "./settings.ts";

/** Collects a model's text, and shows it in drafts while it comes. */
export class Stream {
  readonly #settings: Settings;
  readonly #round: OpenRound;
  /** Undefined where the turn shows no drafts. */
  readonly #drafts: Drafts | undefined;
  /** Some of the text has gone out as a message of its own. */
  hasSent = false;
  #text = "";
  #startsInReasoning: boolean;
  /** False after an answer, since the model may go on with a note that the service must withhold. */
  #mayDraft = true;
  /** The turn's latest tool message. */
  #lastSent = "";
  /** No further draft is shown. The finished text still goes to those that exist. */
  #isFrozen = false;
  #hasEnded = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #updating: Promise<void> = Promise.resolve();

  constructor(settings: Settings, round: OpenRound, drafts: Drafts | undefined) {
    this.#settings = settings;
    this.#round = round;
    this.#drafts = drafts;
    this.#startsInReasoning = settings.startsInReasoning ?? false;
  }

  add(chunk: string): void {
    this.#text += chunk;
    if (this.#timer === undefined) this.#updateIn(this.#settings.editIntervalMs);
  }

  /** Drops the text that has not been sent. */
  restart(): void {
    this.#text = "";
    this.#startsInReasoning = this.#settings.startsInReasoning ?? false;
  }

  /** Sends the text so far, because the turn is about to send a message that must come after it. */
  async breakFor(message: string, role: string | null | undefined): Promise<void> {
    // A framework can call a tool while the text before that call is still in its stream's queue.
    await new Promise((resolve) => setTimeout(resolve));
    await this.#freeze();
    if (this.#hasEnded || !this.#settings.showsEarly) return;
    const { bare, blocks, hidden } = parseTurn(this.#text, this.#settings.cleaning);
    // A text that ends inside a hidden section stays whole, or the rest of that section would show.
    // So does one with a block, which only `end-of-turn` can route. Reasoning with no opening tag
    // is listed in `hidden` too, but it has ended by the time that anything is visible.
    const endedSections = this.#startsInReasoning ? 1 : 0;
    if (hidden.length <= endedSections && blocks.length === 0 && this.#visible() !== "") {
      this.#text = "";
      this.#startsInReasoning = false;
      this.hasSent ||= bare !== message.trim();
      // Where the message says the same, it goes alone, with its role and its files.
      if (bare !== message.trim()) await this.#round.send({ text: bare });
    }
    this.#mayDraft &&= role === "progress";
    this.#lastSent = message;
  }

  /** Call this after the message that `breakFor` made way for. */
  resume(): void {
    this.#drafts?.reset();
    this.#isFrozen = this.#hasEnded;
    this.#timer = undefined;
  }

  /** Returns the text that has not been sent, once the draft that is on its way has arrived. */
  async end(): Promise<string> {
    this.#hasEnded = true;
    await this.#freeze();
    return this.#text;
  }

  #freeze(): Promise<void> {
    this.#isFrozen = true;
    clearTimeout(this.#timer);
    return this.#updating;
  }

  #visible(): string {
    const startsInReasoning = this.#startsInReasoning;
    return visibleDraft(this.#text, { ...this.#settings.cleaning, startsInReasoning });
  }

  #updateIn(milliseconds: number): void {
    const drafts = this.#drafts;
    if (!drafts || !this.#mayDraft || this.#isFrozen) return;
    this.#timer = setTimeout(() => {
      this.#updating = this.#update(drafts).catch(this.#settings.onError);
    }, milliseconds);
  }

  /** Shows one draft. After a failure it leaves `#timer` set, so that `add` schedules no more. */
  async #update(drafts: Drafts): Promise<void> {
    const { editIntervalMs, maxLength } = this.#settings;
    const text = this.#text;
    const visible = this.#visible();
    // Models often end with the text that they have just sent. The service must see that undrafted.
    const mayBeRepeat = drafts.isEmpty && this.#lastSent.trim().startsWith(visible);
    const result = await drafts.update(this.#round, mayBeRepeat ? [] : split(visible, maxLength));
    if (result?.state === "failed" || result?.state === "unknown") return;
    if (result || this.#text !== text) {
      this.#updateIn(Math.max(editIntervalMs, (result?.afterSeconds ?? 0) * 1000));
    } else {
      this.#timer = undefined;
    }
  }
}
