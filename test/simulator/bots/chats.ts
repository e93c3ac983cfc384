// A platform with no idempotency key, and what its users are owed. It never asks the service.
import type { Edit, Post, SendResult } from "../../../src/client/index.ts";
import { forever } from "../world/clock.ts";
import type { World } from "../world/world.ts";
import { type Process, TENANT } from "./process.ts";

const MARKER = /\b\d{2,3}0001\b/g;

/** No design could prevent a second copy after one of these. docs/guarantees.md lists them. */
type Excuse =
  | "the platform took it and gave no answer"
  | "its sender died before the receipt"
  | "its turn was run again, with newer or reordered messages";

export interface Line {
  marker: string;
  text: string;
  /** Undefined for a line that no user may see. */
  chat: Chat | undefined;
  /** The message or notification that it answers. */
  inbound: string;
  /** For a subagent's result: the run's label. */
  label?: string;
  /** When a model wrote it, each time, on a count that all lines share. */
  sayings: number[];
  posters: Set<Process>;
  /** The processes that ran its subagent, or whose post of it was refused. */
  holders: Process[];
  excuses: Excuse[];
  isStreamed?: boolean;
  /** Its turn could not wait for it, and left it to the outbox. */
  isLeft?: boolean;
  /** A stop came before its answer was sure. */
  isWaived?: boolean;
}

/** One user's chat with one bot. */
export interface Chat {
  bot: string;
  id: number;
  session: string;
  messages: { text: string; poster: Process }[];
  /** The messages of which an edit was refused, or ended in doubt. */
  refusedEdits: Set<number | undefined>;
}

export class Chats {
  readonly lines = new Map<string, Line>();
  readonly all: Chat[] = [];
  readonly #world: World;
  #sayings = 0;

  constructor(world: World) {
    this.#world = world;
  }

  of(bot: string, id: number | string): Chat {
    const known = this.all.find((chat) => chat.bot === bot && chat.id === Number(id));
    if (known) return known;
    const chat = {
      bot,
      id: Number(id),
      session: `${bot}:mock:${id}`,
      messages: [],
      refusedEdits: new Set<number>(),
    };
    this.all.push(chat);
    return chat;
  }

  newLine(chat: Chat | undefined, inbound: string): Line {
    const marker = `${11 + this.lines.size}0001`;
    const word = (): string => `${this.#world.random.letters(6)}k`;
    const text = `Z${word()} ${word()} through every ${word()} ${marker}.`;
    const line = {
      marker,
      text,
      chat,
      inbound,
      sayings: [],
      posters: new Set<Process>(),
      holders: [],
      excuses: [],
    };
    this.lines.set(marker, line);
    return line;
  }

  say(lines: Line[]): string {
    for (const line of lines) line.sayings.push(++this.#sayings);
    return lines.map(({ text }) => text).join("\n\n");
  }

  linesIn(text: string): Line[] {
    return [...new Set(text.match(MARKER))].flatMap((marker) => this.lines.get(marker) ?? []);
  }

  excuse(text: string, why: Excuse): void {
    for (const line of this.linesIn(text)) line.excuses.push(why);
  }

  /** A post, or with `platformMessageId` an edit. */
  async take(bot: string, poster: Process, message: Post | Edit): Promise<SendResult> {
    const world = this.#world;
    const chat = this.of(bot, message.chat);
    const place = { tenant: TENANT, session: chat.session };
    const edited = "platformMessageId" in message ? Number(message.platformMessageId) : undefined;
    await world.pause(5, world.strikes("post is slow", place) ? 30_000 : 300);
    if (world.strikes("post rate-limited", place)) {
      return { state: "retry", afterSeconds: world.random.pick([undefined, 1, 15]) };
    }
    if (world.strikes("post cannot connect", place)) {
      throw new TypeError("fetch failed", { cause: { code: "ECONNREFUSED" } });
    }
    if (world.strikes("post refused", place)) {
      chat.refusedEdits.add(edited);
      for (const line of this.linesIn(message.text)) line.holders.push(poster);
      return { state: "failed", error: "Forbidden" };
    }

    const isBroken = world.strikes("post breaks off", place);
    const hangs = !isBroken && world.strikes("post hangs", place);
    const isInDoubt = isBroken || hangs;
    const index = edited ?? chat.messages.length;
    if (!isInDoubt || world.random.chance(0.5)) this.#show(chat, index, poster, message);
    if (!isInDoubt) return { platformMessageId: index };
    chat.refusedEdits.add(edited);
    this.excuse(message.text, "the platform took it and gave no answer");
    if (hangs) await forever();
    throw new Error("socket hang up");
  }

  #show(chat: Chat, index: number, poster: Process, { id, text }: Post): void {
    const world = this.#world;
    const place = { tenant: TENANT, session: chat.session };
    world.note(place, `USER gets from ${poster.name}, as message ${index}: ${text}`);
    chat.messages[index] = { text, poster };
    poster.unreported.set(id, text);
    if (poster.isDead) this.excuse(text, "its sender died before the receipt");
    if (/NO_REPLY|<\/?think/.test(text)) world.fail("no hidden text gets out", text, place);
    for (const line of this.linesIn(text)) {
      line.posters.add(poster);
      if (!line.chat) world.fail("no hidden text gets out", `${line.marker} was hidden.`, place);
      else if (line.chat !== chat) {
        world.fail(
          "each reply comes from its own bot",
          `${line.marker} is not for this chat.`,
          place,
        );
      }
    }
  }
}
