import { expect, test } from "vitest";
import { FINDINGS } from "../support/samples.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();
const SKIPPED = { action: "skip", reason: "cancelled" };

function newSession() {
  const on = sessionOn(service);
  return {
    ...on,
    erase: () => service.request("DELETE", `/v1/sessions?session=${on.session}`),
    entries: async () => (await on.read("timeline")).entries,
  };
}

test("a subagent that outlives an erase stores nothing, however often it reports", async () => {
  const { spawn, erase, complete, entries, hook, session } = newSession();
  await spawn("c");
  await erase();
  expect(await complete("c", FINDINGS)).toMatchObject(SKIPPED);
  expect(await complete("c", FINDINGS, { completion: 2 })).toMatchObject(SKIPPED);
  expect(await entries()).toEqual([]);
  expect((await service.read("sessions", { q: session })).sessions).toEqual([]);

  await hook("cancel", { runs: ["c"] });
  await erase();
  await complete("c", FINDINGS);
  expect(await entries()).toEqual([]);
});

test("nor does a host that asks again about a held result", async () => {
  const { start, spawn, erase, complete, entries } = newSession();
  await start("r");
  await spawn("c");
  expect((await complete("c", FINDINGS)).action).toBe("hold");
  await erase();
  expect(await complete("c", FINDINGS)).toMatchObject(SKIPPED);
  expect(await entries()).toEqual([]);
});

test("the renewal of its lease says that it is cancelled, and stores nothing", async () => {
  const { spawn, erase, entries } = newSession();
  const run = { task: "Find a flat for Dana.", leaseSeconds: 60 };
  await spawn("c", run);
  await erase();
  expect((await spawn("c", run)).ended).toBe("cancelled");
  expect(await entries()).toEqual([]);
});

test.each(["c", "d"])("a run %j that is spawned after the erase works as usual", async (run) => {
  const { spawn, erase, complete } = newSession();
  await spawn("c");
  await erase();
  await spawn(run);
  expect((await complete(run, FINDINGS)).action).toBe("announce");
});

test("completions that race with the erase leave no findings", async () => {
  const { spawn, erase, complete, entries } = newSession();
  const runs = Array.from({ length: 12 }, (_, run) => run);
  for (const run of runs) await spawn(run);
  const report = (some) => some.map((run) => complete(run, FINDINGS));
  await Promise.all([...report(runs.slice(0, 6)), erase(), ...report(runs.slice(6))]);
  expect(await entries()).toEqual([]);
});

test.each(["sessions", "chats"])(
  "an issued announce is not owed after erasing %s",
  async (path) => {
    const { spawn, complete, start, session } = newSession();
    const origin = { channelType: "telegram", platformId: crypto.randomUUID() };
    await spawn("c", { origin });
    await complete("c", FINDINGS);
    const query = new URLSearchParams(path === "chats" ? origin : { session });
    await service.request("DELETE", `/v1/${path}?${query}`);
    expect((await start("r", { origin, announces: ["c"] })).isOwed).toBe(false);
  },
);
