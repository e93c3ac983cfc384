import { parseText } from "../../text/clean.ts";

const OPENER = "<think>";
const CLOSER = "</think>";

/**
 * Joins the texts of a model's steps into one stream, with a blank line between them.
 *
 * Some models start each step with reasoning that has no opening tag. In the joined text, that
 * reasoning would look like more of the answer. So once one step has started that way, each later
 * step is held back until its closing tag comes, and is then given an opening tag.
 */
export class Steps {
  #step = "";
  #gap = "";
  #omitsOpener = false;
  #isHolding = false;

  start(): void {
    if (this.#step !== "") this.#gap = "\n\n";
    this.#omitsOpener ||= lacksOpener(this.#step);
    this.#isHolding = this.#omitsOpener;
    this.#step = "";
  }

  /** Takes the step's next chunk, and returns the text to pass on. */
  add(chunk: string): string {
    this.#step += chunk;
    if (!this.#isHolding) return this.#afterGap(chunk);
    return this.#step.includes(CLOSER, this.#step.length - chunk.length - CLOSER.length)
      ? this.release()
      : "";
  }

  /** Returns what was held back. A step that ends with no closing tag had no reasoning. */
  release(): string {
    if (!this.#isHolding) return "";
    this.#isHolding = false;
    const needsOpener = this.#step.includes(CLOSER) && !this.#step.includes(OPENER);
    return this.#afterGap(needsOpener ? OPENER + this.#step : this.#step);
  }

  #afterGap(text: string): string {
    if (text === "") return "";
    const gap = this.#gap;
    this.#gap = "";
    return gap + text;
  }
}

/** `hidden` holds what a tag with no partner hides. A tag inside code hides nothing. */
function lacksOpener(text: string): boolean {
  return (
    text.includes(CLOSER) &&
    parseText(text, { silentTokens: [], messageTags: false }).hidden.length > 0
  );
}
