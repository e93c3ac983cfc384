import { getTableColumns } from "drizzle-orm";
import { expect, test } from "vitest";
import { sessions, tables } from "../../schema/tables/index.ts";
import { connect } from "../../src/store/database.ts";
import { Writer } from "../../src/store/writer.ts";
import { faultless, variables } from "../simulator/world/database.ts";
import { openStorage } from "../simulator/world/storage.ts";

const storage = await openStorage();
const db = connect(variables, faultless(storage));

const sampleOf = ({ dataType }, n) =>
  ({ string: `text ${n}`, number: n + 7, boolean: true, json: [n] })[dataType];

const defaultOrSampleOf = (column, n) =>
  column.default ?? (column.notNull ? sampleOf(column, n) : null);

function recordOf(table, n, fill) {
  const columns = Object.entries(getTableColumns(table));
  return Object.fromEntries(columns.map(([field, column]) => [field, fill(column, n)]));
}

async function storedAs(table, records) {
  storage.empty();
  await db.$client.batch(new Writer(table, []).insert(records), "write");
  return db.select().from(table);
}

// An insert leaves defaults out, so a migration whose default differed would change a record.
test.each(Object.entries({ sessions, ...tables }))(
  "a record of %s that holds its defaults is read back the same, alone or beside a full one",
  async (_name, table) => {
    const bare = recordOf(table, 1, defaultOrSampleOf);
    const full = recordOf(table, 2, sampleOf);
    expect(await storedAs(table, [bare])).toEqual([bare]);
    expect(await storedAs(table, [bare, full])).toEqual([bare, full]);
  },
);

test("an insert names only the columns that some record sets", () => {
  const bare = recordOf(tables.messages, 1, defaultOrSampleOf);
  const [{ sql }] = new Writer(tables.messages, []).insert([bare, { ...bare, retries: 1 }]);
  expect(sql).toContain('"retries"');
  expect(sql).not.toMatch(/"payload"|"tells"/);
});
