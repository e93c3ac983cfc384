import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { serveDatabase } from "../../../src/dev/database.ts";
import { scratchFolder } from "../../support/service.ts";
import { FINDINGS, inTurn, notification, useService } from "./host.ts";

const folder = scratchFolder();
const database = await serveDatabase(join(folder, "outage.db"));
useService(database.variables);
afterAll(() => rmSync(folder, { recursive: true }));

test("once storage has failed, nothing is blocked, and sends are still cleaned", async () => {
  const claude = await inTurn();
  const task = await claude.launch();
  await database.close();

  expect(await claude.send(FINDINGS)).toBe(FINDINGS);
  expect(await claude.send(`<internal>hm</internal>${FINDINGS}`)).toBe(FINDINGS);
  expect(await claude.stop()).toEqual({});
  expect(await claude.prompt(notification(task, FINDINGS))).toEqual({});
  await expect(claude.rows()).rejects.toThrow("storage-unavailable");
});
