// What an operator's two questions cost among many sessions, over their cost among few.
import { join } from "node:path";
import Libsql from "libsql";
import { databaseFile } from "../../src/local/folder.ts";
import { addressOf } from "../../src/session/hash.ts";
import { multiply } from "./history.ts";
import { compare, play } from "./load.ts";
import { shortSession } from "./mix.ts";
import { startSide, withSides } from "./side.ts";

const TROUBLED = 20;

function* failedSend(n) {
  const to = { channelType: "telegram", platformId: `troubled-${n}` };
  const sent = [{ id: "m", to, text: "The shop closes at nine.", state: "failed" }];
  yield ["end-of-turn", { session: `troubled-${n}`, round: 1, origin: to, text: "", sent }];
}

/** A database with the same few troubled sessions, and copies of a sound one for the rest. */
async function fill(data, sessions) {
  const scripts = [
    shortSession("sound", 0),
    ...Array.from({ length: TROUBLED }, (_, n) => failedSend(n)),
  ];
  await withSides([startSide(data)], (side) => play(side, scripts));
  const db = new Libsql(databaseFile(data));
  multiply(db, addressOf("acme", "sound").key, sessions - TROUBLED - 1);
  db.exec("pragma wal_checkpoint(truncate)");
  db.close();
  return data;
}

export async function amongSessions(folder, { timing, tenantSessions: [few, many] }) {
  const folders = [await fill(join(folder, "many"), many), await fill(join(folder, "few"), few)];
  return withSides(
    folders.map((data) => startSide(data)),
    async (large, small) => {
      function both(route, field, expected) {
        async function readOnce(side) {
          const found = (await side.get(route))[field].length;
          if (found !== expected) throw new Error(`${route} gave ${found}, not ${expected}.`);
        }
        const load = (side) => ({ side, callers: [readOnce] });
        return compare(load(large), load(small), { ...timing, pairs: timing.pairs / 2 });
      }
      return {
        attention: await both("attention", "items", TROUBLED),
        byChat: await both("sessions?chat=troubled-7", "sessions", 1),
      };
    },
  );
}
