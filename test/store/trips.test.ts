// What a call costs at the database, in requests and bytes. These are counts, so they never flake.
import { expect, test } from "vitest";
import { play } from "../bench/load.ts";
import { turns } from "../bench/mix.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, NOTE, times } from "../support/samples.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

async function watchedService() {
  const database = await databaseForTest();
  const service = await serviceForTest({ variables: database.variables });
  const requests = [];
  database.around = (body, forward) => {
    requests.push(body);
    return forward();
  };
  return { service, requests };
}

test("each call of the benchmark's mix is one trip, after the one that loads its session", async () => {
  const { service, requests } = await watchedService();
  let calls = 0;
  const post = (hook, body) => {
    calls += 1;
    return service.hook(hook, body);
  };
  await play({ post }, [turns("mix", { count: 30 })]);
  expect(requests).toHaveLength(calls + 1);
});

test("so is each call of many rounds that overlap in one session", async () => {
  const { service, requests } = await watchedService();
  const { send, end, hook } = sessionOn(service);
  const rounds = await times(8, (n) => `${n}`);
  for (const round of rounds) await send(round, ANSWER, { round });
  for (const round of rounds) await end(round, NOTE);
  for (const round of [8, 9, 10]) await end(round, "");
  for (const id of rounds) await hook("receipts", { id, state: "delivered" });
  expect(requests).toHaveLength(1 + 8 + 8 + 3 + 8);
});

test("a receipt does not send its row's text again", async () => {
  const { service, requests } = await watchedService();
  const { send, hook, rows } = sessionOn(service);
  await send("m", ANSWER);
  expect(requests.at(-1)).toContain(ANSWER);
  await hook("receipts", { id: "m", state: "delivered" });
  expect(requests.at(-1)).not.toContain(ANSWER);
  expect(await rows()).toMatchObject([{ text: ANSWER, state: "delivered" }]);
});
