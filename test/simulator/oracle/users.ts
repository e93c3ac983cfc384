// The oracle: what people were owed, and what reached them. It never asks the service.
import type { Route } from "../../../schema/message.ts";
import type { Place, World } from "../world/world.ts";
import type { Fact } from "./facts.ts";

/** Markers differ in their first digits, or the judge would take one for another rounded. */
const MARKER = /\b\d{2,3}0001\b/g;

/** The oracle's own test, so that a fault in the service's cannot hide. */
export function isSameRoute(a: Route, b: Route): boolean {
  return showRoute(a) === showRoute(b);
}

export function showRoute({ channelType, platformId, threadId = "" }: Route): string {
  return `${channelType}/${platformId}/${threadId}`;
}

export class Users {
  readonly facts = new Map<string, Fact>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  newFact(place: Required<Place>, owedAt: Route[]): Fact {
    const marker = `${11 + this.facts.size}0001`;
    const fact: Fact = {
      marker,
      text: `${this.words()} ${marker}.`,
      place,
      owedAt,
      duty: "owed",
      received: [],
      otherParts: [],
      excuses: new Map(),
      mayBeWithheld: [],
      failures: [],
      outdatedFailures: [],
    };
    this.facts.set(marker, fact);
    return fact;
  }

  /**
   * Made-up words: how well real language is judged is for the accuracy cases to say. Two common
   * ones mark them as English, since the judge doubts whatever is said in a language that it lacks.
   */
  words(): string {
    const word = (): string => `${this.#world.random.letters(6)}k`;
    return `Z${word()} ${word()} through every ${word()}`;
  }

  factsIn(text: string): Fact[] {
    return [...new Set(text.match(MARKER))].flatMap((marker) => this.facts.get(marker) ?? []);
  }

  /** A message appears in a chat. The same id again is that message with a new text: an edit. */
  receive(place: Required<Place>, id: string, to: Route, text: string): void {
    const world = this.#world;
    world.note(place, `USER at ${showRoute(to)} gets ${id}: ${text}`);
    if (/NO_REPLY|<\/?(internal|think|message)/.test(text)) {
      world.fail("no hidden text gets out", `${id} holds a token or a tag.`, place);
    }
    for (const fact of this.facts.values()) {
      if (fact.place === place) fact.received = fact.received.filter((one) => one.id !== id);
    }
    // A label's marker stands for its run's failure, and the line for an untold result reports none.
    for (const fact of this.factsIn(text.replace(/"[^"]*" has finished/g, ""))) {
      if (fact.owedAt.length === 0) {
        world.fail("no hidden text gets out", `${fact.marker} was hidden.`, place);
      } else if (fact.place !== place || !fact.owedAt.some((route) => isSameRoute(route, to))) {
        world.fail("nothing reaches another chat", `${fact.marker} is not for this chat.`, place);
      }
      fact.received.push({ id, to });
    }
  }
}
