// Gives a database a past: one long session, played through the hooks, among many short ones.
import { randomBytes, randomUUID } from "node:crypto";
import Libsql from "libsql";
import { databaseFile } from "../../src/local/folder.ts";
import { addressOf } from "../../src/session/hash.ts";
import { play } from "./load.ts";
import { report } from "./mix.ts";
import { startSide, withSides } from "./side.ts";

const ROWS_A_TURN = 50;
const SHORT_SESSION_ROWS = 200;
const WIDTH = 8;

/** A turn that reports many sends at once, and leaves a record in each table. */
function* busyTurn(session, n) {
  const origin = { channelType: "telegram", platformId: "7000000" };
  const [round, run] = [randomUUID(), randomUUID()];
  const sent = Array.from({ length: ROWS_A_TURN }, (_, row) => {
    return { id: randomUUID(), to: origin, role: "final", text: report(n + row, 1).findings };
  });
  yield ["spawn", { session, run, origin }];
  yield ["completion-announce", { session, run, status: "killed", requesterIsSubagent: true }];
  yield ["end-of-turn", { session, round, origin, sent, announces: [run], text: "Sent." }];
}

function playRows(data, session, rows) {
  const scripts = Array.from({ length: rows / ROWS_A_TURN }, (_, n) => busyTurn(session, n));
  return withSides([startSide(data)], (side) => play(side, scripts, WIDTH));
}

/** Copies a session, with all its records, under new keys. */
export function multiply(db, key, copies) {
  const keys = Array.from({ length: copies }, () => randomBytes(16).toString("base64url")).sort();
  const tables = db.prepare("select name from sqlite_schema where type = 'table'").all();
  for (const { name: table } of tables) {
    const columns = db.prepare(`pragma table_info(${table})`).all();
    const owner = columns.find(({ name }) => name === "key" || name === "session_key");
    if (!owner) continue;
    const values = columns.map((column) =>
      column === owner ? "copy.value" : `t."${column.name}"`,
    );
    db.prepare(
      `insert into ${table} select ${values}
        from json_each(?) copy cross join ${table} t where t.${owner.name} = ?`,
    ).run([JSON.stringify(keys), key]);
  }
}

/** Returns how many rows of `messages_out` the session and the database then have. */
export async function age(data, session, { sessionRows, databaseRows }) {
  await playRows(data, "short", SHORT_SESSION_ROWS);
  await playRows(data, session, sessionRows);
  const db = new Libsql(databaseFile(data));
  db.exec("pragma cache_size = -500000");
  const copies = (databaseRows - sessionRows) / SHORT_SESSION_ROWS - 1;
  multiply(db, addressOf("acme", "short").key, copies);
  db.exec("pragma wal_checkpoint(truncate)");
  const counted = db
    .prepare("select count(*) filter (where session_key = ?) own, count(*) rows from messages_out")
    .get([addressOf("acme", session).key]);
  db.close();
  return { sessionRows: counted.own, databaseRows: counted.rows };
}
