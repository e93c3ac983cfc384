import { firstWhere } from "./search.ts";
import { isHiding, type Tag } from "./tags.ts";

/**
 * The closers of one name, from some position on, that have no opener after that position. They can
 * close a section that is already open there.
 */
interface SpareClosers {
  first: Tag;
  count: number;
  others: SpareClosers | undefined;
}

/** Answers questions about the tags after a place, so that `scan` never has to read ahead. */
export class Lookahead {
  readonly #byName = new Map<string, Tag[]>();
  readonly #partners = new Map<Tag, Tag>();
  readonly #sparesFrom = new Map<Tag, SpareClosers | undefined>();
  readonly #blockOpeners: Tag[];
  readonly #sectionOpeners: Tag[];
  readonly #reasoningClosers: Tag[];

  constructor(tags: readonly Tag[]) {
    const paired = tags.filter((tag) => tag.role !== "lone");
    this.#blockOpeners = paired.filter((tag) => tag.to !== undefined);
    this.#sectionOpeners = paired.filter((tag) => tag.role === "opener" && isHiding(tag));
    this.#reasoningClosers = paired.filter(
      (tag) => tag.role === "closer" && tag.kind === "reasoning" && !tag.isQuoted,
    );
    for (const tag of paired) {
      const named = this.#byName.get(tag.name);
      if (named) named.push(tag);
      else this.#byName.set(tag.name, [tag]);
    }
    for (const named of this.#byName.values()) this.#pair(named);
  }

  /** Pairs the tags of one name from the right, as brackets are paired. */
  #pair(named: readonly Tag[]): void {
    const closers: Tag[] = [];
    let spares: SpareClosers | undefined;
    for (const tag of named.toReversed()) {
      if (tag.role === "closer") {
        if (!tag.isQuoted) closers.push(tag);
        if (!tag.isQuoted && !tag.isMention) {
          spares = { first: tag, count: (spares?.count ?? 0) + 1, others: spares };
        }
      } else {
        const closer = tag.isQuoted ? closers.at(-1) : closers.pop();
        if (closer) this.#partners.set(tag, closer);
        if (!tag.isQuoted && !tag.isMention && !tag.needsPartner) spares = spares?.others;
      }
      this.#sparesFrom.set(tag, spares);
    }
  }

  closerOf(opener: Tag): Tag | undefined {
    return this.#partners.get(opener);
  }

  /**
   * The spare closers of a name from this position on. Quoted and mentioned tags are not counted.
   */
  spareClosers(name: string, position: number): SpareClosers | undefined {
    const next = this.nextNamed(name, position);
    return next && this.#sparesFrom.get(next);
  }

  nextNamed(name: string, position: number): Tag | undefined {
    return firstFrom(this.#byName.get(name) ?? [], position);
  }

  nextBlockOpener(position: number): Tag | undefined {
    return firstFrom(this.#blockOpeners, position);
  }

  nextSectionOpener(position: number): Tag | undefined {
    return firstFrom(this.#sectionOpeners, position);
  }

  nextReasoningCloser(position: number): Tag | undefined {
    return firstFrom(this.#reasoningClosers, position);
  }
}

function firstFrom(tags: readonly Tag[], position: number): Tag | undefined {
  return firstWhere(tags, (tag) => tag.start >= position);
}
