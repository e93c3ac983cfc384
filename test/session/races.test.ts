import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { ANSWER, FINDINGS, times } from "../support/samples.ts";
import { scratchFolder } from "../support/service.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

async function raceSends({ send }) {
  const answers = await times(100, (n) => send(n, `Parcel ${n} has left.`));
  expect(answers.map(({ seq }) => seq).sort((a, b) => a - b)).toEqual(
    await times(100, (n) => n + 1),
  );
}

test("concurrent sends get numbers without gaps", () => raceSends(sessionOn(service)));

test("the same race fails once the object's queue is taken out", async () => {
  const bundle = readFileSync("dist/worker/index.js", "utf8");
  const unqueued = bundle.replace("if (this.#isServing) return;", "");
  expect(unqueued.length).toBeLessThan(bundle.length);
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const scriptPath = join(folder, "index.js");
  writeFileSync(scriptPath, unqueued);

  const session = sessionOn(await serviceForTest({ scriptPath }));
  await session.end("alone", "");
  // The fence still keeps the record whole, by refusing the calls that lose.
  await expect(raceSends(session)).rejects.toThrow("Another writer keeps changing this session");
}, 90_000);

test("rounds that wait run one at a time", async () => {
  const { start, send, end } = sessionOn(service);
  let open = 0;
  await times(30, async (round) => {
    await start(round, { waitSeconds: 25 });
    expect(++open).toBe(1);
    await send(round, ANSWER);
    open -= 1;
    await end(round, "");
  });
});

test("copies of one turn are one delivery", async () => {
  const { end, rows } = sessionOn(service);
  const answers = await times(30, () => end("r", ANSWER));
  expect(new Set(answers.map(({ deliveries }) => deliveries[0].id)).size).toBe(1);
  expect(answers.filter(({ replayed }) => !replayed)).toHaveLength(1);
  expect(await rows()).toHaveLength(1);
});

test("an announce that races the turn which tells it is skipped, once", async () => {
  await times(20, async (n) => {
    const { start, spawn, end, complete } = sessionOn(service);
    await start("r");
    await spawn("c");
    const [turn, announce] = await Promise.all([
      sleep(n % 3).then(() => end("r", FINDINGS)),
      sleep(1).then(() => complete("c", FINDINGS)),
    ]);
    const decided = [...turn.announces, announce].filter(({ action }) => action !== "hold");
    expect(decided).toMatchObject([{ action: "skip" }]);
  });
});

test("a waiting round holds up no other hook, and starts when the lease lapses", async () => {
  const { start, spawn, post } = sessionOn(service);
  await start("dead", { leaseSeconds: 3 });
  const order = [];
  await Promise.all([
    start("patient", { waitSeconds: 20 }).then(() => order.push("started")),
    post("round-start", { round: "hasty", waitSeconds: 1 }).then(({ status }) =>
      order.push(status),
    ),
    spawn("c").then(() => order.push("spawned")),
  ]);
  expect(order).toEqual(["spawned", 409, "started"]);
});

test("two services on one database do not overwrite each other", async () => {
  const twin = await serviceForTest({ data: service.data });
  const [here, there] = [service, twin].map((one) => sessionOn(one, { session: "shared" }));
  for (let n = 0; n < 6; n++) {
    expect((await (n % 2 ? here : there).send(n, `No. ${n}`)).seq).toBe(n + 1);
  }
  await here.start("r");
  expect((await there.post("round-start", { round: "other" })).status).toBe(409);
  await here.end("r", "");
  expect((await there.start("other")).snapshotSeq).toBe(6);
});
