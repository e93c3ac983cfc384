import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { keyFile } from "../../src/local/keys.ts";
import { explain } from "../../src/wording/reasons.ts";
import { scratchFolder, startService } from "../support/service.ts";

const data = scratchFolder();
let printed: string;
let service: Awaited<ReturnType<typeof startService>>;
let key: string;

async function demo(...options) {
  const command = ["dist/cli/index.js", "demo", "--data", data, ...options];
  // The demo must leave alone the database that the environment names.
  const env = { LIBSQL_URL: "not a database", npm_command: "exec" };
  return (await promisify(execFile)(process.execPath, command, { env })).stdout;
}

beforeAll(async () => {
  printed = await demo();
  key = readFileSync(keyFile(data), "utf8").trim();
  service = await startService({ data, variables: { REPLYONCE_KEYS: "" } });
});

afterAll(async () => {
  await service?.stop();
  rmSync(data, { recursive: true });
});

test("prints each host's totals, and how to look at the run", () => {
  expect(printed).toContain("Naive host:     0 once, 3 repeated, 3 lost");
  expect(printed).toContain("With replyonce: 6 once, 0 repeated, 0 lost");
  expect(printed).toContain(`npx replyonce serve --data '${data}', with LIBSQL_URL unset`);
  expect(printed).toContain(keyFile(data));
  expect(printed).not.toContain(key);
});

test("leaves decisions of every kind, which the inspector can explain", async () => {
  const reasons = Object.keys((await service.read("stats", {}, key)).counts);
  expect(reasons).toEqual(
    expect.arrayContaining([
      ...["scratchpad", "duplicate", "unknown-destination", "receipt-failed"],
      ...["round-open", "already-delivered", "bare", "nudge", "group-open", "overdue"],
    ]),
  );
  expect(reasons.filter((reason) => explain(reason).why === "")).toEqual([]);
});

test("runs again beside a service, which then shows the new sessions and releases from them", async () => {
  const { scenes, sessions } = JSON.parse(await demo("--json"));
  expect(scenes.map(({ naive }) => naive.answers)).toEqual([2, 0, 2, 0, 3, 0]);
  expect(scenes.map(({ replyonce }) => replyonce.answers)).toEqual([1, 1, 1, 1, 1, 1]);
  expect((await service.read("stats", {}, key)).sessions).toBe(2 * sessions.length);

  const session = sessions.at(-1);
  const { entries } = await service.read("timeline", { session }, key);
  const { id, text } = entries.find((entry) => entry.reason === "duplicate");
  const { delivery } = await service.hook("release", { session, id }, key);
  expect(delivery).toMatchObject({ text, state: "pending" });
});
