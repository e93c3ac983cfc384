// How the time of a fan-out grows with the number of its runs.
import { randomUUID } from "node:crypto";
import { compare, play } from "./load.ts";
import { chatOf, report } from "./mix.ts";
import { startSide, withSides } from "./side.ts";

const SMALL = 10;
const LARGE = 100;

/** One turn spawns the runs, each completes, and one round tells all of their findings. */
export function* fanOut(size, first) {
  const [session, origin] = [randomUUID(), chatOf(first)];
  const members = Array.from({ length: size }, (_, n) => ({
    run: randomUUID(),
    label: `part ${n + 1}`,
    findings: report(first + n, 1).findings,
  }));
  yield ["round-start", { session, round: 1, origin, inbound: 1 }];
  for (const { run, label } of members) {
    yield ["spawn", { session, run, origin, label, group: "parts" }];
  }
  yield ["end-of-turn", { session, round: 1, origin, text: "I have started on it." }];

  let announce = {};
  for (const { run, findings } of members) {
    announce = yield ["completion-announce", { session, run, findings }];
  }
  if (announce.action !== "announce" || announce.runs.length !== size) {
    throw new Error(`A group of ${size} ended in ${announce.action}, for ${announce.runs.length}.`);
  }
  const round = { session, round: 2, origin, announces: announce.runs };
  const text = members.map(({ findings }) => findings).join("\n\n");
  yield ["round-start", round];
  const { deliveries } = yield ["end-of-turn", { ...round, text }];
  for (const { id } of deliveries) yield ["receipts", { session, id, state: "delivered" }];
}

/** A "call" here is a whole group, so the small one's rate over the large one's is their times' ratio. */
export function ofTwoSizes(folder, { timing }) {
  return withSides([startSide(folder)], (side) => {
    function load(size) {
      let played = 0;
      return { side, callers: [() => play(side, [fanOut(size, size * played++)])] };
    }
    return compare(load(SMALL), load(LARGE), { ...timing, pairs: timing.pairs / 2 });
  });
}
