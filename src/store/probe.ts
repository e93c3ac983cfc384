import { ne, sql } from "drizzle-orm";
import { probe } from "../../schema/tables/probe.ts";
import { type Database, read, rethrowStorageFault } from "./database.ts";

const PERIOD_MS = 30_000;
const WRITES_PER_PERIOD = 5;
/** A full disk often has room for one more page, so the probe needs as much as a large commit. */
const FILLER_BYTES = 64 * 1024;

/**
 * Throws unless the database answers, is migrated and takes a write. Anyone can ask for this, so
 * the row itself counts the writes, for all Workers together. Once a period's writes have all
 * succeeded, the rest of its calls only read.
 */
export async function probeStorage(db: Database, now: number): Promise<void> {
  const period = Math.floor(now / PERIOD_MS);
  const writes = sql<number>`iif(${probe.period} = ${period}, ${probe.writes}, 0)`;
  const [[spent]] = await read(db, [db.select({ writes }).from(probe)]);
  if (spent && spent.writes >= WRITES_PER_PERIOD) return;

  const filler = sql`hex(randomblob(${FILLER_BYTES / 2}))`;
  await db
    .batch([
      db
        .insert(probe)
        .values({ id: 1, period, writes: 1, filler })
        .onConflictDoUpdate({
          target: probe.id,
          set: { period, writes: sql`${writes} + 1`, filler },
          // Check the count again, because calls that arrive together have all read the same one.
          setWhere: sql`${writes} < ${WRITES_PER_PERIOD}`,
        }),
      // Empty the filler, so that the next probe needs new pages. Overwriting it in place would
      // succeed even in a database that cannot grow.
      db.update(probe).set({ filler: "" }).where(ne(probe.filler, "")),
    ])
    .catch(rethrowStorageFault);
}
