// One run: hosts act out their stories through a storm of faults, then all is checked.
import { playBots } from "./bots/play.ts";
import { Agent } from "./hosts/agent.ts";
import { outgrowsMemory } from "./hosts/growth.ts";
import { Host, type Surroundings } from "./hosts/host.ts";
import { type StoryName, stories, usualMix } from "./hosts/stories.ts";
import { isErased, pollOutbox } from "./hosts/upkeep.ts";
import { Answers } from "./oracle/answers.ts";
import { excuseBadSend } from "./oracle/facts.ts";
import { checkGroups } from "./oracle/groups.ts";
import { checkMarker, leftOver } from "./oracle/markers.ts";
import { checkReceipts } from "./oracle/receipts.ts";
import { Records } from "./oracle/records.ts";
import { Users } from "./oracle/users.ts";
import type { Storage } from "./world/database.ts";
import { Network, nameOf } from "./world/network.ts";
import { Objects } from "./world/objects.ts";
import { takeOverRuntime } from "./world/runtime.ts";
import { type Event, type Failure, type Tally, World } from "./world/world.ts";

/** Stories for hosts that call the hooks themselves, and "bots" for the real client. */
export type Only = (StoryName | "bots")[];

export interface Run {
  seed: number;
  only: Only | undefined;
  failure: Failure | undefined;
  trace: Event[];
  tally: Tally;
}

export type Simulate = typeof simulate;

/** Far more virtual time than any sound run needs. */
const DEADLINE = 2_400_000;

/**
 * Plays a few stories that the seed picks, and then the bots, or else `only` some of these. Runs
 * cannot overlap: they share the storage, and each takes over the runtime's globals.
 */
export async function simulate(seed: number, storage: Storage, only?: Only): Promise<Run> {
  const names = only?.filter((name) => name !== "bots") ?? usualMix;
  const acts = [
    ...(names.length > 0 ? [(world: World) => run(world, storage, names)] : []),
    ...((only?.includes("bots") ?? true) ? [(world: World) => playBots(world, storage)] : []),
  ];
  const result: Run = { seed, only, failure: undefined, trace: [], tally: new Map() };
  for (const act of acts) {
    const world = new World(seed, result.tally);
    storage.empty();
    const giveBack = takeOverRuntime(world, storage);
    await act(world).finally(giveBack);
    if (world.failure) return { ...result, failure: world.failure, trace: world.trace };
    result.trace.push(...world.trace);
  }
  return result;
}

async function run(world: World, storage: Storage, names: StoryName[]): Promise<void> {
  const users = new Users(world);
  const records = new Records(world, storage);
  const answers = new Answers(world, users);
  const objects = new Objects(world, storage, records);
  const network = new Network(world, objects, (exchange) => answers.witness(exchange));
  const agents = cast({ world, network, users }, records, names);

  while (!world.failure && world.clock.elapsed < DEADLINE && (await world.clock.tick()));
  for (const sent of network.underWay) {
    // At the deadline, a poll may just be on its way.
    if (sent.hook === "outbox") continue;
    world.fail("every call is answered", `${nameOf(sent)} never was.`, sent.place);
  }
  if (world.clock.elapsed >= DEADLINE) world.fail("all work ends", "Hosts are still busy.");
  if (world.failure) return;

  await objects.checkCaches();
  for (const { place, groups } of agents) {
    const entries = await records.timeline(place);
    for (const { id, text } of await records.exhausted(place))
      excuseBadSend(users.factsIn(text), id);
    for (const fact of users.facts.values()) {
      if (fact.place === place) checkMarker(world, fact, entries);
    }
    answers.check(place, entries);
    checkReceipts(world, place, answers.givenTo(place), entries);
    checkGroups(world, place, groups, answers.givenTo(place));
    const left = leftOver(entries);
    if (left) world.fail("all work ends", `Left over: ${JSON.stringify(left)}`, place);
  }
}

/** Sets the hosts going, and returns the sessions in which users are owed something. */
function cast(surroundings: Surroundings, records: Records, names: StoryName[]): Agent[] {
  const { world } = surroundings;
  const { random } = world;
  const layout = random.pick([
    { acme: ["main"] },
    { acme: ["main"] },
    { acme: ["main", "side"] },
    { acme: ["main"], globex: ["main"] },
  ]);
  const agents = Object.entries(layout).flatMap(([tenant, sessions]: [string, string[]]) => {
    const host = new Host(surroundings, tenant);
    world.note(host, `policy ${JSON.stringify(host.policy)}`);
    const own = sessions.map((session) => new Agent(host, session));
    world.start(pollOutbox(host, own));
    return own;
  });

  const chosen = Array.from({ length: random.between(2, 4) }, () => stories[random.pick(names)]);
  if (random.chance(0.06)) chosen.push(outgrowsMemory);
  const spread = random.pick([30, 30, 2_000, 6_000]);
  for (const story of chosen) {
    const agent = random.pick(agents);
    const delay = world.pause(0, story === outgrowsMemory ? spread + 3_000 : spread);
    agent.host.begin(
      delay.then(() => {
        world.note(agent.place, `STORY ${story.name}`);
        return story(agent);
      }),
    );
  }
  if (random.chance(0.1)) {
    world.start(isErased(new Agent(new Host(surroundings, "initech"), "main"), records));
  }
  return agents;
}
