import { findCode } from "./code.ts";
import { Lookahead } from "./lookahead.ts";
import { holdsAt } from "./search.ts";
import { isStray, type OpenSection } from "./strays.ts";
import { byStart, isHiding, type Tag } from "./tags.ts";

/** A stretch of visible text. `to` is the name on its `<message>` block, where it is in one. */
interface VisibleStretch {
  to: string | undefined;
  text: string;
}

export interface Scanned {
  stretches: VisibleStretch[];
  /** What was hidden on a guess. */
  hidden: string[];
  /** The model has closed its reasoning. */
  hasReasoned: boolean;
}

/**
 * The service stores what is hidden on a guess. Past this many guesses, the rest are joined to the
 * last.
 */
const MOST_GUESSES = 10;
const TEXT_END = /\s*$/y;

/**
 * Splits a text where its blocks start and end, and leaves out its hidden sections and its tags. If
 * the text is still streaming (`isFinished` is false), anything in doubt stays hidden.
 */
export function scan(text: string, tags: readonly Tag[], isFinished = true): Scanned {
  if (tags.length === 0) {
    return { stretches: [{ to: undefined, text }], hidden: [], hasReasoned: false };
  }
  return new Scanner(text, tags, isFinished).run();
}

class Scanner {
  readonly #text: string;
  readonly #tags: readonly Tag[];
  readonly #isFinished: boolean;
  readonly #ahead: Lookahead;
  readonly #guesses: string[] = [];
  /** The names of the sections that have been closed. */
  readonly #closed = new Set<string>();
  #earlier: VisibleStretch[] = [];
  #current: VisibleStretch = { to: undefined, text: "" };
  #section: OpenSection | undefined;
  /** The text before this place has been shown or hidden. */
  #position = 0;

  constructor(text: string, tags: readonly Tag[], isFinished: boolean) {
    this.#text = text;
    this.#tags = tags;
    this.#isFinished = isFinished;
    this.#ahead = new Lookahead(tags);
  }

  run(): Scanned {
    let codeEnd = 0;
    for (const found of [...this.#tags, ...findCode(this.#text)].sort(byStart)) {
      if (found.start < Math.max(this.#position, codeEnd)) continue;
      if (!("kind" in found)) {
        const isInBlock = this.#current.to !== undefined;
        if (!isStray(found, this.#ahead, this.#section, isInBlock)) codeEnd = found.end;
      } else if (!this.#isProse(found)) {
        if (this.#section) this.#readHidden(found, this.#section);
        else this.#readVisible(found);
      }
    }
    if (this.#section) this.#guess(this.#text.slice(this.#section.opener.end));
    else this.#current.text += this.#text.slice(this.#position);

    const last = this.#guesses.splice(MOST_GUESSES - 1).join("\n\n");
    return {
      stretches: [...this.#earlier, this.#current],
      hidden: last === "" ? this.#guesses : [...this.#guesses, last],
      hasReasoned: this.#closed.has("think"),
    };
  }

  /**
   * Whether a tag is only text. One that looks like prose still counts as markup if a real tag
   * would otherwise be left without a partner.
   */
  #isProse(tag: Tag): boolean {
    if (!tag.isMention && !tag.needsPartner) return false;
    if (tag.role === "lone") return true;
    const depth = this.#depthOf(tag.name);
    const spares = this.#ahead.spareClosers(tag.name, tag.end)?.count ?? 0;
    if (tag.role === "closer") return depth === 0 || (tag.isMention === true && spares >= depth);
    if (depth > 0 && tag.to === undefined) return spares <= depth;
    const closer = this.#ahead.closerOf(tag);
    return closer === undefined || (tag.isMention === true && closer.isMention === true);
  }

  #depthOf(name: string): number {
    if (this.#section) return this.#section.opener.name === name ? this.#section.depth : 0;
    return name === "message" && this.#current.to !== undefined ? 1 : 0;
  }

  #readHidden(tag: Tag, section: OpenSection): void {
    const { opener } = section;
    if (tag.name === opener.name && tag.role !== "lone") {
      this.#position = tag.end;
      // Tool calls do not nest. A second opener means that the first call was cut short.
      if (tag.role === "opener") section.depth += opener.kind === "call" ? 0 : 1;
      else if (--section.depth === 0) this.#endSection(section, tag);
    } else if (tag.kind === "answer" && tag.role === "opener") {
      section.isGuess = true;
      if (this.#isLeftOpen(section, tag)) this.#endSection(section, tag);
    }
  }

  #isLeftOpen({ opener, depth }: OpenSection, answer: Tag): boolean {
    // gpt-oss ends every channel with the same token. A later closer therefore ends the answer, and
    // does not show that the reasoning is still open.
    if (answer.endsReasoning) return true;
    const spares = this.#ahead.spareClosers(opener.name, answer.end)?.count ?? 0;
    return this.#isFinished && spares < depth;
  }

  #endSection({ opener, isGuess }: OpenSection, last: Tag): void {
    if (isGuess) this.#guess(this.#text.slice(opener.end, last.start));
    this.#closed.add(last.endsReasoning ? "think" : opener.name);
    this.#section = undefined;
    this.#position = last.end;
  }

  #readVisible(tag: Tag): void {
    this.#current.text += this.#text.slice(this.#position, tag.start);
    this.#position = tag.end;
    if (tag.role === "lone") {
      if (tag.isGuess) this.#guess(this.#text.slice(tag.start, tag.end));
    } else if (tag.kind === "block") {
      if (tag.role === "opener" && tag.to === undefined) return;
      this.#earlier.push(this.#current);
      this.#current = { to: tag.to, text: "" };
    } else if (tag.role === "opener" && isHiding(tag)) {
      this.#section = { opener: tag, depth: 1, isGuess: Boolean(tag.isGuess || tag.isMention) };
    } else if (this.#hidesWhatCameBefore(tag)) {
      this.#guess([...this.#earlier, this.#current].map((stretch) => stretch.text).join(""));
      this.#closed.add(tag.endsReasoning ? "think" : tag.name);
      this.#earlier = [];
      this.#current = { to: undefined, text: "" };
    }
  }

  /**
   * Whether the text before this tag is hidden. Many chat templates put `<think>` in the prompt, so
   * a closer with no opener ends reasoning that began with the text. No template opens a tool call,
   * so the text before a stray `</invoke>` is the reply.
   */
  #hidesWhatCameBefore(tag: Tag): boolean {
    if (tag.kind === "answer" || tag.kind === "call") return tag.endsReasoning === true;
    const isLast = this.#isFinished && holdsAt(TEXT_END, this.#text, tag.end);
    // In "<think>a</think>It is 12.</think>", the model has only repeated its closer.
    return !isLast || (tag.kind === "reasoning" && !this.#closed.has(tag.name));
  }

  #guess(hidden: string): void {
    if (hidden.trim() !== "") this.#guesses.push(hidden.trim());
  }
}
