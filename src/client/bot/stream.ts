import { parseTurn } from "../../text/blocks.ts";
import { visibleDraft } from "../../text/draft.ts";
import { split } from "../../text/split.ts";
import type { Drafts } from "./drafts.ts";
import type { Sender } from "./sender.ts";
import type { Settings } from "./settings.ts";

/** Collects a model's text, and shows it in drafts while it comes. */
export class Stream {
  readonly #settings: Settings;
  readonly #sender: Sender;
  /** Undefined where the turn shows no drafts. */
  readonly #drafts: Drafts | undefined;
  /** False where the text may yet be withheld, so that the service must see it whole first. */
  #showsEarly: boolean;
  #text = "";
  #startsInReasoning: boolean;
  /** The turn's latest tool message. */
  #lastSent = "";
  /** No further draft is shown. The finished text still goes to those that exist. */
  #isFrozen = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #updating: Promise<void> = Promise.resolve();

  constructor(settings: Settings, sender: Sender, drafts: Drafts | undefined) {
    this.#sender = sender;
    this.#showsEarly = settings.showsEarly;
    this.#settings = settings;
    this.#drafts = drafts;
    this.#startsInReasoning = settings.startsInReasoning ?? false;
  }

  add(chunk: string): void {
    this.#text += chunk;
    if (this.#timer === undefined) this.#updateIn(this.#settings.editIntervalMs);
  }

  /** Resolves once the draft that is on its way has arrived. */
  freeze(): Promise<void> {
    this.#isFrozen = true;
    clearTimeout(this.#timer);
    return this.#updating;
  }

  /**
   * Finishes the text so far, because the turn is about to send a message that must come after it.
   * Later text is shown early only after a `progress` message. After any other, the model may write
   * a note about it ("Sent the user the date."), which the service must be able to withhold.
   */
  async breakFor(message: string, role: string | null | undefined): Promise<void> {
    // A framework can call a tool while the text before that call is still in its stream's queue.
    await new Promise((resolve) => setTimeout(resolve));
    await this.freeze();
    if (!this.#showsEarly) return;
    const { bare, blocks, hidden } = parseTurn(this.#text, this.#settings.cleaning);
    // A text that ends inside a hidden section stays whole, or the rest of that section would show.
    // So does one with a block, which only `end-of-turn` can route. Reasoning with no opening tag
    // is listed in `hidden` too, but it has ended by the time that anything is visible.
    const endedSections = this.#startsInReasoning ? 1 : 0;
    const isCut = hidden.length <= endedSections && blocks.length === 0 && this.#visible() !== "";
    if (isCut) {
      this.#text = "";
      this.#startsInReasoning = false;
    }
    if (this.#drafts) await this.#drafts.finish(isCut ? split(bare, this.#settings.maxLength) : []);
    else if (isCut) await this.#sender.send(bare);
    this.#showsEarly = role === "progress";
    this.#lastSent = message;
    this.#isFrozen = false;
    this.#timer = undefined;
  }

  /** Puts the finished text in its drafts, if it has any. Returns what is left for `end-of-turn`. */
  async finish(): Promise<string> {
    const [text, drafts] = [this.#text, this.#drafts];
    // A subagent may send after its turn, and `breakFor` must not show this text a second time.
    this.#text = "";
    this.#showsEarly = false;
    await this.freeze();
    if (!drafts || drafts.isEmpty) return text;
    const { bare, blocks, hidden } = parseTurn(text, this.#settings.cleaning);
    await drafts.finish(split(bare, this.#settings.maxLength), "final");
    // Only the service can route a block or store a hidden section, so it gets such a text whole.
    // It does not deliver the visible text again, because the drafts were finished as `final`.
    return bare === "" || blocks.length > 0 || hidden.length > 0 ? text : "";
  }

  #visible(): string {
    const startsInReasoning = this.#startsInReasoning;
    return visibleDraft(this.#text, { ...this.#settings.cleaning, startsInReasoning });
  }

  #updateIn(milliseconds: number): void {
    const drafts = this.#drafts;
    if (!drafts || !this.#showsEarly || this.#isFrozen) return;
    this.#timer = setTimeout(() => {
      this.#updating = this.#update(drafts).catch(this.#settings.onError);
    }, milliseconds);
  }

  /** Shows one draft. After a failure it leaves `#timer` set, so that `add` schedules no more. */
  async #update(drafts: Drafts): Promise<void> {
    const { editIntervalMs, maxLength } = this.#settings;
    const { length } = this.#text;
    const visible = this.#visible();
    // Models often end with the text that they have just sent. The service must see that undrafted.
    const mayBeRepeat = drafts.isEmpty && this.#lastSent.trim().startsWith(visible);
    const result = await drafts.update(mayBeRepeat ? [] : split(visible, maxLength));
    if (result?.state === "failed" || result?.state === "unknown") return;
    if (result || this.#text.length > length) {
      this.#updateIn(Math.max(editIntervalMs, (result?.afterSeconds ?? 0) * 1000));
    } else {
      this.#timer = undefined;
    }
  }
}
