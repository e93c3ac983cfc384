import { rmSync } from "node:fs";
import Libsql from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { openFile } from "../../src/local/file.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { scratchFolder } from "../support/service.ts";
import { isOnDisk } from "./support.ts";

/** Rows of many lengths that grow after they are written, as a receipt makes them. */
const FILL = `create table messages_out (chat, text, receipt);
  with recursive count(n) as (select 1 union all select n + 1 from count where n < 3000)
  insert into messages_out select n % 3, replace(printf('%.*c', 1 + n * 17 % 40, '.'), '.', 'zanzibar' || (n % 3)), null from count;
  update messages_out set receipt = printf('%.*c', rowid * 31 % 400, 'p')`;
const ERASE = "delete from messages_out where chat <> 2";

function filledFolder() {
  const data = scratchFolder();
  onTestFinished(() => rmSync(data, { recursive: true }));
  const db = new Libsql(databaseFile(data));
  db.exec(`pragma secure_delete = on; ${FILL}`);
  return { data, db };
}

const onDisk = (data) => [0, 1, 2].filter((chat) => isOnDisk({ data }, `zanzibar${chat}`));

test("secure_delete alone leaves copies of the rows that SQLite has moved", () => {
  const { data, db } = filledFolder();
  db.exec(ERASE);
  db.close();
  expect(onDisk(data)).not.toEqual([2]);
});

test("the service's file keeps none of them", async () => {
  const { data, db } = filledFolder();
  db.close();
  const sqlite = await openFile(databaseFile(data));
  sqlite.alone(() => sqlite.execute(ERASE));
  await sqlite.rewriting;
  expect(onDisk(data)).toEqual([2]);
  sqlite.close();
});
