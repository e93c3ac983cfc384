// How long one very large call keeps another session waiting.
import { randomUUID } from "node:crypto";
import { limits } from "../../schema/constants.ts";
import { fanOut } from "./groups.ts";
import { play, quantile } from "./load.ts";
import { chatOf, report } from "./mix.ts";
import { startSide, withSides } from "./side.ts";

const REPLY_LENGTH = limits.evidenceLength / limits.evidenceReplies;
const USUAL_CALLS = 200;

/** An open round with all the results that it may hold, and all the replies that are read. */
function* crowdedRound(session, origin) {
  yield ["round-start", { session, round: 1, origin, leaseSeconds: 600 }];
  for (let run = 0; run < limits.listLength; run++) {
    yield ["spawn", { session, run, origin }];
    yield ["completion-announce", { session, run, findings: report(run, 1).findings }];
  }
  for (let id = 0; id < limits.evidenceReplies; id++) {
    const text = report(limits.listLength + id * 20, 20).findings.slice(0, REPLY_LENGTH);
    yield ["messages", { session, round: 1, id, to: origin, text }];
  }
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The slowest of a neighbour's calls while that round ends, over its median call beforehand. */
async function waitOfNeighbour(side) {
  const [session, neighbour] = [randomUUID(), randomUUID()];
  await play(side, [crowdedRound(session, chatOf(1))]);
  const turn = { session: neighbour, origin: chatOf(2), text: "The shop opens at nine." };
  const call = () => timed(() => side.post("end-of-turn", { ...turn, round: randomUUID() }));
  const usual = [];
  while (usual.length < USUAL_CALLS) usual.push(await call());

  let isOver = false;
  const ending = side.post("end-of-turn", { session, round: 1, text: "" }).finally(() => {
    isOver = true;
  });
  const meanwhile = [];
  while (!isOver) meanwhile.push(await call());
  await ending;
  return Math.max(...meanwhile) / quantile(usual, 0.5);
}

/** The time of one group of 500, over that of one of 50. Ten of those are played around it. */
async function growthOfGroup(side) {
  const fiveSmall = (from) => [0, 1, 2, 3, 4].map((n) => fanOut(50, from + n * 50));
  const before = await timed(() => play(side, fiveSmall(0)));
  const large = await timed(() => play(side, [fanOut(500, 0)]));
  const after = await timed(() => play(side, fiveSmall(250)));
  return large / ((before + after) / 10);
}

/** Each figure is the median of its repeats. */
export function underLargeCalls(folder, { largeCalls }) {
  return withSides([startSide(folder)], async (side) => {
    const [waits, growths] = [[], []];
    for (let repeat = 0; repeat < largeCalls; repeat++) {
      growths.push(await growthOfGroup(side));
      waits.push(await waitOfNeighbour(side));
    }
    return { neighbourWaitVsUsual: quantile(waits, 0.5), groupOf500Vs50: quantile(growths, 0.5) };
  });
}
