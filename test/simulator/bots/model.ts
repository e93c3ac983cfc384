// What a bot's model does about each message. Run again, it does the same.
import type { BotTurn, Completion, ReplyPart } from "../../../src/client/index.ts";
import type { World } from "../world/world.ts";
import type { Chat, Chats, Line } from "./chats.ts";
import type { Process } from "./process.ts";

const KINDS = [
  "plain",
  "plain",
  "long",
  "long",
  "streams",
  "sends",
  "delegates",
  "queues",
] as const;

export interface Script {
  kind: (typeof KINDS)[number];
  /** What it sends by its tool, ends its turn with, thinks, and has a subagent find. */
  sends: Line[];
  ends: Line[];
  thinks: Line;
  finds?: Line;
  /** The messages of the latest turn that called its tools. */
  askedWith?: string[];
  failsFirst: "throws" | "is empty" | undefined;
}

export class Model {
  readonly #world: World;
  readonly #chats: Chats;
  readonly #scripts = new Map<string, Script>();
  readonly #queued = new Set<string>();
  readonly #queue: (bot: string, job: Completion) => void;

  constructor(world: World, chats: Chats, queue: (bot: string, job: Completion) => void) {
    this.#world = world;
    this.#chats = chats;
    this.#queue = queue;
  }

  /** Plans the answer to a message. Returns the message's text, and the lines that it is owed. */
  plan(chat: Chat, inbound: string): { text: string; lines: Line[] } {
    const { random } = this.#world;
    const kind = random.pick(KINDS);
    const lines = (count: number) =>
      Array.from({ length: count }, () => this.#chats.newLine(chat, inbound));
    const sends = lines(kind === "sends" ? random.between(1, 2) : 0);
    const ends = lines(kind === "long" || kind === "streams" ? random.between(2, 4) : 1);
    const [finds] = lines(kind === "delegates" || kind === "queues" ? 1 : 0);
    if (finds) finds.label = `${random.letters(7)} errand`;
    const thinks = this.#chats.newLine(undefined, inbound);
    const failsFirst = random.chance(0.1) ? random.pick(["throws", "is empty"]) : undefined;
    const text = `question ${this.#scripts.size}`;
    this.#scripts.set(text, { kind, sends, ends, thinks, finds, failsFirst });
    this.#world.count("path", `bot's turn ${kind}`);
    return { text, lines: [...sends, ...ends, ...(finds ? [finds] : [])] };
  }

  async *respond(bot: string, process: Process, turn: BotTurn): AsyncGenerator<string | ReplyPart> {
    await process.pause(10, this.#world.random.pick([300, 300, 3_000]));
    const asked = turn.messages.length > 0 ? turn.messages.map(({ text }) => text) : [turn.prompt];
    const scripts = asked.flatMap((text) => this.#scripts.get(text.split("\n").at(-1) ?? "") ?? []);
    if (scripts.length === 0) return yield this.#tellResults(turn);

    const failing = scripts.find(({ failsFirst }) => failsFirst);
    const failure = failing?.failsFirst;
    if (failing) failing.failsFirst = undefined;
    // Until the service hears of a failed turn, only its process knows that the lines are owed.
    for (const { sends, ends, finds } of failure ? scripts : []) {
      for (const line of [...sends, ...ends, finds]) line?.holders.push(process);
    }
    if (failure === "throws") throw new Error("The model is overloaded.");
    if (failure) return;

    for (const script of scripts) await this.#callTools(bot, process, turn, script);
    for (const { kind, thinks, ends } of scripts) {
      yield `<think>${thinks.text}</think>`;
      for (const line of ends) {
        if (kind === "streams") await process.pause(200, 1_500);
        line.isStreamed = scripts.some((script) => script.kind === "streams");
        yield `${this.#chats.say([line])}\n\n`;
      }
    }
  }

  async #callTools(bot: string, process: Process, turn: BotTurn, script: Script): Promise<void> {
    const { kind, sends, finds } = script;
    excuseChangedRerun(script, turn);
    for (const line of sends) {
      const { state } = await turn.send(this.#chats.say([line]));
      line.isLeft ||= state === "retry";
    }
    if (!finds?.label) return;
    const { label, text: findings } = finds;
    if (kind === "delegates") {
      finds.holders.push(process);
      await turn.spawn({ label }, () => process.pause(100, 6_000).then(() => findings));
      return;
    }
    const run = await turn.spawn({ label, deadlineSeconds: 120 });
    if (!this.#queued.has(run)) this.#queue(bot, { chat: turn.chat, run, findings });
    this.#queued.add(run);
  }

  #tellResults({ prompt, notices }: BotTurn): string {
    const own = prompt.slice(notices.join("\n\n").length);
    const results = this.#chats.linesIn(own).filter(({ label }) => label);
    const failed = [...this.#chats.lines.values()].filter(
      (line) => line.label && own.includes(line.label) && !results.includes(line),
    );
    const failures = failed.map(({ label }) => `The ${label} failed.`);
    return [this.#chats.say(results), ...failures].join("\n\n").trim() || "NO_REPLY";
  }
}

/** A result beside a newer message, or a line out of its first order, is not plainly a repeat. */
function excuseChangedRerun(script: Script, turn: BotTurn): void {
  const { askedWith: before, sends, ends, finds } = script;
  const asked = turn.messages.map(({ text }) => text);
  script.askedWith = asked;
  if (!before) return;
  const kept = asked.filter((text) => before.includes(text));
  const isReordered = kept.join() !== before.filter((text) => kept.includes(text)).join();
  const lines = [
    ...(isReordered ? [...sends, ...ends] : []),
    ...(finds && kept.length < asked.length ? [finds] : []),
  ];
  for (const line of lines) {
    line.excuses.push("its turn was run again, with newer or reordered messages");
  }
}
