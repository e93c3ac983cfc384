// What `migrate` says when a hosted database is slow, loses its answer, or refuses.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import journal from "../../schema/migrations/meta/_journal.json" with { type: "json" };
import { migrate } from "../../src/local/migrate.ts";
import { connect } from "../../src/store/database.ts";
import { databaseForTest } from "../support/database.ts";

const ALL = journal.entries.length;

/** An empty database, whose migration alone is handled by `around`. */
async function migratingWith(around) {
  const database = await databaseForTest();
  database.around = (body, forward) =>
    body.includes("messages_out") ? around(forward) : forward();
  return database.variables;
}

test("a migration may take longer than a hook's 10 seconds", async () => {
  const variables = await migratingWith(async (forward) => {
    await sleep(10_500);
    return forward();
  });
  expect(await migrate(variables)).toBe(ALL);
}, 60_000);

test("one that is applied after its connection was cut is a success", async () => {
  const variables = await migratingWith((forward) => void sleep(1_500).then(forward));
  expect(await migrate(variables)).toBe(ALL);
});

test("one that another deploy applied first is a success", async () => {
  const variables = await migratingWith((forward) => forward().then(forward));
  expect(await migrate(variables)).toBe(ALL);
});

test("one that is not seen to end within its limit is not said to have failed", async () => {
  const variables = await migratingWith(() => new Promise(() => {}));
  await expect(migrate(variables, "db", 500)).rejects.toThrow("may still be migrating");
});

test("one that the database refuses fails at once, with the cause", async () => {
  const { variables } = await databaseForTest();
  await connect(variables).$client.execute("create table sessions (mine)");
  await expect(migrate(variables)).rejects.toThrow(/could not be migrated.*already exists/);
});
