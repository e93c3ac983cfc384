// One bot's replicas, which are started again when they are killed.
import { type Bot, type BotOptions, createBot, type Incoming } from "../../../src/client/index.ts";
import type { Network } from "../world/network.ts";
import type { World } from "../world/world.ts";
import type { Chats } from "./chats.ts";
import type { Model } from "./model.ts";
import { Process, TENANT } from "./process.ts";

interface Surroundings {
  world: World;
  network: Network;
  chats: Chats;
  model: Model;
}

interface Replica {
  process: Process;
  bot: Bot;
  died: Promise<void>;
}

export class Replicas {
  readonly name: string;
  /** Every process that there has been. */
  readonly processes: Process[] = [];
  /** Calls that their callers still wait for. */
  calls = 0;
  readonly #surroundings: Surroundings;
  readonly #options: Partial<BotOptions>;
  readonly #disks: Map<string, Incoming>[];
  readonly #hasInbox: boolean;
  readonly #running: Replica[] = [];

  constructor(surroundings: Surroundings, name: string) {
    const { random } = surroundings.world;
    this.name = name;
    this.#surroundings = surroundings;
    this.#hasInbox = random.chance(0.5);
    this.#options = {
      midTurn: random.pick(["queue", "queue", "supersede"]),
      rateLimitWaitSeconds: random.pick([0, 10]),
      burstMs: random.pick([0, 0, 500]),
      // Holds one line of the model's, and not two.
      maxLength: 70,
    };
    this.#disks = Array.from({ length: random.between(1, 2) }, () => new Map());
    for (const slot of this.#disks.keys()) this.#start(slot);
    const how = { ...this.#options, replicas: this.#disks.length, inbox: this.#hasInbox };
    surroundings.world.note({ tenant: TENANT }, `BOT ${name} ${JSON.stringify(how)}`);
  }

  get isBusy(): boolean {
    const isDown = this.#running.some(({ process }) => process.isDead);
    return isDown || this.calls > 0 || this.#disks.some((disk) => disk.size > 0);
  }

  /** Calls some replica, and another if that one dies first, as a platform or a queue does. */
  async call(what: string, code: (bot: Bot) => Promise<void>): Promise<void> {
    const { world } = this.#surroundings;
    this.calls += 1;
    for (let isDone = false; !isDone; ) {
      const { process, bot, died } = world.random.pick(this.#running);
      if (!process.isDead) {
        world.note({ tenant: TENANT }, `${process.name} takes ${what}`);
        isDone =
          (await Promise.race([process.run(() => code(bot)).then(() => true), died])) ?? false;
      }
      if (!isDone) await world.pause(500, 3_000);
    }
    this.calls -= 1;
  }

  close(): Promise<unknown> {
    return Promise.all(this.#running.map(({ process, bot }) => process.run(bot.close)));
  }

  #start(slot: number): void {
    const { world, network, chats, model } = this.#surroundings;
    const { name } = this;
    let noteDeath = (): void => {};
    const died = new Promise<void>((resolve) => (noteDeath = resolve));
    const process = new Process(world, network, `${name}#${this.processes.length}`, () => {
      for (const text of process.unreported.values()) {
        chats.excuse(text, "its sender died before the receipt");
      }
      noteDeath();
      world.start(world.pause(500, 5_000).then(() => this.#start(slot)));
    });
    const disk = this.#disks[slot] ?? new Map();
    const inbox = {
      put: (key, message) => process.pause(1, 5).then(() => disk.set(key, message)),
      delete: (key) => process.pause(1, 5).then(() => disk.delete(key)),
      list: () => [...disk.values()],
    };
    const take = (message) => process.wait(() => chats.take(name, process, message));
    const options: BotOptions = {
      ...this.#options,
      url: "http://127.0.0.1",
      key: "made-up",
      fetch: process.fetch,
      name,
      channel: "mock",
      inbox: this.#hasInbox ? inbox : undefined,
      respond: (turn) => model.respond(name, process, turn),
      post: take,
      edit: take,
      onError(error) {
        const isOurs = error instanceof TypeError && error.message !== "fetch failed";
        if (isOurs) world.fail("nothing throws", error.stack ?? "");
      },
      onWarning({ code, message }) {
        world.note({ tenant: TENANT }, `${process.name} warns: ${message}`);
        if (["invalid-request", "idempotency-conflict"].includes(code)) {
          world.fail("the client's calls are valid", message);
        }
        process.wasCutOff = true;
      },
    };
    this.processes.push(process);
    this.#running[slot] = { process, died, bot: process.run(() => createBot(options)) };
  }
}
