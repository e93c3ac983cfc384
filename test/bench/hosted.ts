// The call that a user waits for, as it is when deployed: after the model, with a distant database.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../src/client/index.ts";
import { keys } from "../support/service.ts";
import { play, quantile } from "./load.ts";
import { chatOf, report, turns } from "./mix.ts";
import { startFloor, startSide, withSides } from "./side.ts";

const DISTANCE = { tripMs: 30, commitMs: 25 };
const MODEL_MS = 15_000;
const STAGGER_MS = 400;
const WARM_UP_TURNS = 300;

/** Makes each call on the service and on the floor, one call at a time, and times the ends. */
function mirror(service, floor) {
  const ends = [];
  let queue = Promise.resolve();

  async function timed(side, hook, body) {
    const before = await side.meter();
    const start = performance.now();
    const answer = await side.post(hook, body);
    const ms = performance.now() - start;
    return { answer, ms, trips: (await side.meter()).trips - before.trips };
  }

  async function postToBoth(hook, body) {
    const floorFirst = ends.length % 2 === 1 ? await timed(floor, hook, body) : undefined;
    const own = await timed(service, hook, body);
    const other = floorFirst ?? (await timed(floor, hook, body));
    if (hook === "end-of-turn") ends.push({ own, other });
    return own.answer;
  }

  function post(hook, body) {
    queue = queue.then(() => postToBoth(hook, body));
    return queue;
  }
  return { ends, post };
}

async function model(n) {
  await sleep(MODEL_MS);
  return report(n, 1 + (n % 4)).findings;
}

/** The client's own round, which renews its lease while the model runs. */
async function clientRound(post, n) {
  const fetch = async (url, { body }) =>
    Response.json(await post(url.split("/").at(-1), JSON.parse(body)));
  const client = createClient({ url: "http://127.0.0.1", key: keys.bearer, fetch });
  const { degraded } = await client.runRound({
    session: `client-${n}`,
    origin: chatOf(n),
    inbound: n,
    send: async () => ({ platformMessageId: `${n}` }),
    runModel: () => model(n),
  });
  if (degraded) throw new Error("The client decided a round without the service.");
}

/** A host that calls nothing while its model runs, so that the object is evicted meanwhile. */
async function idleRound(post, n) {
  const round = { session: `idle-${n}`, round: 1, origin: chatOf(n) };
  await post("round-start", { ...round, inbound: n });
  await post("end-of-turn", { ...round, text: await model(n) });
}

async function timeEnds(sides, playRound, rounds) {
  const { ends, post } = mirror(...sides);
  await Promise.all(
    Array.from({ length: rounds }, (_, n) => sleep(n * STAGGER_MS).then(() => playRound(post, n))),
  );
  const median = (figureOf) => quantile(ends.map(figureOf), 0.5);
  return {
    ratio: median(({ own, other }) => own.ms / other.ms),
    serviceMs: median(({ own }) => own.ms),
    floorMs: median(({ other }) => other.ms),
    tripsPerEnd: ends.reduce((sum, { own }) => sum + own.trips, 0) / ends.length,
  };
}

export function afterModel(folder, { hostedRounds }) {
  return withSides([startSide(join(folder, "service")), startFloor(folder)], async (...sides) => {
    for (const side of sides) {
      await play(side, [turns("warm-up", { count: WARM_UP_TURNS })]);
      await side.delayDatabase(DISTANCE);
    }
    return {
      runRound: await timeEnds(sides, clientRound, hostedRounds),
      idleHost: await timeEnds(sides, idleRound, hostedRounds),
    };
  });
}
