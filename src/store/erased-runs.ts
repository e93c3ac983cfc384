// A subagent that is still at work must not bring an erased chat's text back, so its id outlives
// the erase.
import { type SQL, sql } from "drizzle-orm";
import { expectedRuns, runs } from "../../schema/tables/index.ts";

/**
 * Marks those of these runs that may yet report: they have not, or their host may be asking again
 * about a result. Run it before the runs are deleted.
 */
export function markErased(which: SQL | undefined): SQL {
  return sql`insert or replace into ${expectedRuns} (session_key, id, cancelled, children, erased_spawn)
    select ${runs.sessionKey}, ${runs.id}, 1, '[]', ${runs.fingerprint} from ${runs}
    where ${which} and ${runs.fingerprint} is not null
      and (${runs.latest} is null or ${runs.unsettled} <> '[]')`;
}
