// One run: hosts act out their stories through a storm of faults, then all is checked.
import { Agent } from "./hosts/agent.ts";
import { outgrowsMemory } from "./hosts/growth.ts";
import { Host, type Surroundings } from "./hosts/host.ts";
import * as replies from "./hosts/replies.ts";
import * as results from "./hosts/results.ts";
import { isErased, pollOutbox } from "./hosts/upkeep.ts";
import { Answers } from "./oracle/answers.ts";
import { checkMarker, leftOver } from "./oracle/markers.ts";
import { Records } from "./oracle/records.ts";
import { Users } from "./oracle/users.ts";
import type { Storage } from "./world/database.ts";
import { Network, nameOf } from "./world/network.ts";
import { Objects } from "./world/objects.ts";
import { takeOverRuntime } from "./world/runtime.ts";
import { type Event, type Failure, type Tally, World } from "./world/world.ts";

export interface Run {
  seed: number;
  failure: Failure | undefined;
  trace: Event[];
  tally: Tally;
}

export type Simulate = typeof simulate;

const stories = [
  replies.answersAtTheEnd,
  replies.answersAndRepeats,
  replies.answersAndRepeats,
  replies.reportsThenAnswers,
  replies.tellsTwoChats,
  replies.answersAfterANotice,
  replies.neverStartsItsRound,
  replies.thinksInPrivate,
  replies.hasNowhereToSend,
  results.delegates,
  results.delegates,
  results.racesItsChild,
  results.racesItsChild,
  results.parentHangs,
  results.tellsOnlySome,
  results.reportsTheSameAgain,
  results.childFails,
  results.childIsResumed,
  results.childWasNeverSpawned,
  results.childOwesNothing,
];

/** Far more virtual time than any sound run needs. */
const DEADLINE = 1_200_000;

/** Runs cannot overlap: they share the storage, and each takes over the runtime's globals. */
export async function simulate(seed: number, storage: Storage): Promise<Run> {
  const world = new World(seed);
  storage.empty();
  const giveBack = takeOverRuntime(world, storage);
  try {
    await run(world, storage);
  } finally {
    giveBack();
  }
  return { seed, failure: world.failure, trace: world.trace, tally: world.tally };
}

async function run(world: World, storage: Storage): Promise<void> {
  const users = new Users(world);
  const records = new Records(world, storage);
  const answers = new Answers(world, users);
  const objects = new Objects(world, storage, records);
  const network = new Network(world, objects, (exchange) => answers.witness(exchange));
  const agents = cast({ world, network, users }, records);

  while (!world.failure && world.clock.elapsed < DEADLINE && (await world.clock.tick()));
  for (const sent of network.underWay) {
    // At the deadline, a poll may just be on its way.
    if (sent.hook === "outbox") continue;
    world.fail("every call is answered", `${nameOf(sent)} never was.`, sent.place);
  }
  if (world.clock.elapsed >= DEADLINE) world.fail("all work ends", "Hosts are still busy.");
  if (world.failure) return;

  await objects.checkCaches();
  for (const { place } of agents) {
    const entries = await records.timeline(place);
    for (const { text } of await records.exhausted(place.tenant)) {
      for (const fact of users.factsIn(text)) fact.hadBadSend = true;
    }
    for (const fact of users.facts.values()) {
      if (fact.place === place) checkMarker(world, fact, entries);
    }
    answers.check(place, entries);
    const left = leftOver(entries);
    if (left) world.fail("all work ends", `Left over: ${JSON.stringify(left)}`, place);
  }
}

/** Sets the hosts going, and returns the sessions in which users are owed something. */
function cast(surroundings: Surroundings, records: Records): Agent[] {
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

  const chosen = Array.from({ length: random.between(2, 4) }, () => random.pick(stories));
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
