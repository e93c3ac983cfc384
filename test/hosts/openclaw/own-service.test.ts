import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { packagePath } from "../../../src/local/paths.ts";
import { scratchFolder } from "../../support/service.ts";
import { startGateway } from "./gateway.ts";

const RESULT = "The nightly backup finished at 02:14 and copied 1,284 files with no errors.";

let stateFolder: string;
let gateway: ReturnType<typeof startGateway>;
beforeEach(() => {
  stateFolder = scratchFolder();
});
afterEach(async () => {
  await gateway?.hooks.gateway_stop();
  rmSync(stateFolder, { recursive: true });
});

/** Only the service's record can skip the announce of a result that has been told. */
async function modelCallsAfter(between = async () => {}) {
  const turn = await gateway.turn(1);
  const run = await turn.spawn();
  await turn.answer(RESULT);
  // A turn waits for the receipt of the one before.
  await (await gateway.turn(1)).answer("Good night.");
  await between();
  return (await gateway.announce(1, run, RESULT)).modelCalls;
}

test("a copy of the built plugin runs its own service, with no settings", async () => {
  const folder = join(stateFolder, "extensions");
  cpSync(packagePath("dist/openclaw"), folder, { recursive: true });
  const { default: plugin } = await import(join(folder, "index.js"));
  gateway = startGateway(undefined, { stateFolder, plugin });
  await gateway.hooks.gateway_start();
  expect([await modelCallsAfter(), gateway.warnings]).toEqual([0, []]);
});

test("a command that only loads the plugin opens nothing", () => {
  gateway = startGateway({}, { stateFolder });
  expect(existsSync(join(stateFolder, "replyonce"))).toBe(false);
});

test.each([
  ["a reload with new settings", () => gateway.configure({ retentionDays: 7 })],
  ["a restart", () => gateway.restart()],
])("the record outlasts %s", async (_, change) => {
  gateway = startGateway({}, { stateFolder });
  await gateway.hooks.gateway_start();
  const calls = await modelCallsAfter(async () => {
    await gateway.hooks.gateway_stop();
    change();
    await gateway.hooks.gateway_start();
  });
  expect(calls).toBe(0);
});

test("if its folder cannot be used, replies arrive and the log says why, once", async () => {
  writeFileSync(join(stateFolder, "replyonce"), "not a folder");
  gateway = startGateway({}, { stateFolder });
  await gateway.hooks.gateway_start();
  await (await gateway.turn(1)).answer(`<think>hm</think>${RESULT}`);
  expect(gateway.chats).toEqual({ 1: [RESULT] });
  const faults = gateway.warnings.filter((line) => line.includes("did not start"));
  expect(faults).toEqual([expect.stringContaining(stateFolder)]);
});

test("the plugin asks for the libsql that the service is tested with", () => {
  const [own, root] = ["src/hosts/openclaw/package.json", "package.json"].map(
    (file) => JSON.parse(readFileSync(packagePath(file), "utf8")).dependencies.libsql,
  );
  expect(own).toBe(root);
});
