// One run of the real `createBot`: users write to it through a storm of faults.
import { leftOver } from "../oracle/markers.ts";
import { only, Records } from "../oracle/records.ts";
import type { Storage } from "../world/database.ts";
import { Network } from "../world/network.ts";
import { Objects } from "../world/objects.ts";
import type { World } from "../world/world.ts";
import { type Chat, Chats } from "./chats.ts";
import { Model } from "./model.ts";
import { checkChat } from "./oracle.ts";
import { scopeRuntimeToProcesses, TENANT } from "./process.ts";
import { Replicas } from "./replicas.ts";

/** Far more virtual time than any sound run needs. */
const DEADLINE = 1_200_000;
/** Longer than a lease, a wait between recoveries and a pause after an outage. */
const QUIET = 45_000;

export async function playBots(world: World, storage: Storage): Promise<void> {
  const { random } = world;
  const records = new Records(world, storage);
  const objects = new Objects(world, storage, records);
  const network = new Network(world, objects, () => {});
  const chats = new Chats(world);
  const botNamed = (name: string) => bots.find((bot) => bot.name === name) as Replicas;
  const model = new Model(world, chats, (name, job) => {
    const report = () => botNamed(name).call(`job ${job.run}`, (bot) => bot.complete(job));
    world.start(world.pause(100, 8_000).then(report));
  });
  const timelineOf = ({ session }: Chat) => records.timeline({ tenant: TENANT, session });

  const undo = scopeRuntimeToProcesses(world);
  const names = random.pick([["shop"], ["shop"], ["shop", "clinic"]]);
  const bots = names.map((name) => new Replicas({ world, network, chats, model }, name));
  // Both bots have a chat 1, and each chat has a message 1.
  const users = bots.map((bot) => writeTo(world, bot, chats.of(bot.name, 1), model));

  async function isBusy(): Promise<boolean> {
    if (bots.some((bot) => bot.isBusy)) return true;
    const entries = (await Promise.all(chats.all.map(timelineOf))).flat();
    const isAwaited = only("run", entries).some(({ deadlineAt }) => deadlineAt);
    return isAwaited || leftOver(entries) !== undefined;
  }
  async function closeWhenQuiet(): Promise<void> {
    await Promise.all(users);
    do await world.clock.sleep(QUIET);
    while (await isBusy());
    await Promise.all(bots.map((bot) => bot.close()));
  }
  try {
    world.start(closeWhenQuiet());
    while (!world.failure && world.clock.elapsed < DEADLINE && (await world.clock.tick()));
  } finally {
    undo();
  }
  if (world.clock.elapsed >= DEADLINE) world.fail("all work ends", "Bots are still busy.");
  if (world.failure) return;

  await objects.checkCaches();
  for (const chat of chats.all) {
    const lines = [...chats.lines.values()].filter((line) => line.chat === chat);
    const wasCutOff = botNamed(chat.bot).processes.some((process) => process.wasCutOff);
    checkChat(world, { chat, lines, entries: await timelineOf(chat), wasCutOff });
  }
}

/** A few messages and notifications, and perhaps a stop. Any may be delivered again. */
async function writeTo(world: World, replicas: Replicas, chat: Chat, model: Model): Promise<void> {
  const { random } = world;
  const owed: ReturnType<Model["plan"]>["lines"] = [];
  const deliveries: Promise<void>[] = [];
  const deliver = (what: string, call: Parameters<Replicas["call"]>[1]): Promise<void> => {
    const first = replicas.call(what, call);
    deliveries.push(first);
    if (random.chance(0.25)) {
      deliveries.push(world.pause(0, 6_000).then(() => replicas.call(`${what} again`, call)));
    }
    return first;
  };
  for (let id = 1, count = random.between(2, 4); id <= count; id++) {
    await world.pause(0, random.pick([100, 2_000, 5_000]));
    const common = { id, chat: chat.id };
    if (id > 1 && random.chance(0.1)) {
      world.count("path", "bot is stopped");
      await deliver(`stop ${id}`, (bot) => bot.stop(common));
      for (const line of owed) line.isWaived = true;
      continue;
    }
    const isNotification = random.chance(0.15);
    const { text, lines } = model.plan(chat, isNotification ? `notify:${id}` : `${id}`);
    owed.push(...lines);
    if (isNotification) deliver(`notify ${id}`, (bot) => bot.notify({ ...common, prompt: text }));
    else deliver(`message ${id}`, (bot) => bot.handle({ ...common, text }));
  }
  await Promise.all(deliveries);
}
