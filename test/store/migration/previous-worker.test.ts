// A deploy migrates before it uploads, so the previous Worker must run on each new migration. It
// does if the migration only adds things that its statements can ignore.
import { readdirSync, readFileSync } from "node:fs";
import Libsql from "libsql";
import { expect, test } from "vitest";

const FIRST_HELD = 4;
const files = readdirSync("schema/migrations").filter((file) => file.endsWith(".sql"));
const scriptOf = (file) => readFileSync(`schema/migrations/${file}`, "utf8");

/** Every table, column, index and trigger, by name, with its definition. */
function partsOf(db) {
  const objects = db.prepare("select type, name, tbl_name, sql from sqlite_schema").all();
  const columns = db
    .prepare(`select t.name as tbl_name, c.name, c.type as declared, c."notnull", c.dflt_value, c.pk
      from sqlite_schema t, pragma_table_xinfo(t.name) c where t.type = 'table'`)
    .all();
  return new Map([
    // A new column changes its table's text, so a table is compared by its columns.
    ...objects.map((one) => [one.name, one.type === "table" ? { ...one, sql: "" } : one]),
    ...columns.map((one) => [`${one.tbl_name}.${one.name}`, one]),
  ]);
}

/** What a script does, after the first `count` migrations, that could break the Worker of then. */
function breaksIn(script, count) {
  const db = new Libsql(":memory:");
  for (const file of files.slice(0, count)) db.exec(scriptOf(file));
  const before = partsOf(db);
  db.exec(script);
  const after = partsOf(db);
  db.close();

  const changed = [...before].filter(
    ([name, part]) => JSON.stringify(after.get(name)) !== JSON.stringify(part),
  );
  const refusesOldWrites = (part) =>
    part.type === "trigger" ||
    /^create unique/i.test(part.sql ?? "") ||
    (part.notnull === 1 && part.dflt_value === null);
  const added = [...after].filter(([name, part]) => !before.has(name) && before.has(part.tbl_name));
  // The previous Worker goes on writing rows in the old form, which a backfill would then miss.
  const isAdditive =
    /^(create (table|(unique )?index)|alter table \S+ add (?!.*\b(check|references)\b))/is;
  const statements = script.replace(/--.*/g, "").split(";");
  return [
    ...[...changed, ...added.filter(([, part]) => refusesOldWrites(part))].map(([name]) => name),
    ...statements.map((one) => one.trim()).filter((one) => one && !isAdditive.test(one)),
  ];
}

test.each(files.slice(FIRST_HELD))("%s leaves the previous Worker able to run", (file) => {
  expect(breaksIn(scriptOf(file), files.indexOf(file))).toEqual([]);
});

test.each([
  "alter table rounds drop column asked",
  "alter table rounds rename column asked to wanted",
  "alter table chats add kind text not null",
  "alter table chats add kind text default '' check (length(id) < 9)",
  "create unique index one_chat on chats (id)",
  "drop index messages_pending",
  "drop table tallies",
  "update sessions set counts = '{}'",
])("a migration that would not is found out: %s", (script) => {
  expect(breaksIn(script, FIRST_HELD)).not.toEqual([]);
});

test("migration 0002, which stopped the Worker before it, is found out", () => {
  expect(breaksIn(scriptOf(files[2]), 2)).not.toEqual([]);
});
