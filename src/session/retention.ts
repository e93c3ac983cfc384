// The scheduled job: it erases sessions that have long been idle and owe nothing.
import type { Env } from "../../schema/caller.ts";
import { defaultPolicy } from "../../schema/constants.ts";
import { resolvePolicy } from "../../schema/policy.ts";
import { readRetentionDays } from "../../schema/settings.ts";
import { timeView } from "../../schema/views.ts";
import { connect } from "../store/database.ts";
import { type IdleSession, idleAfter, readPlace, START, savePlace } from "../store/idle.ts";
import { addressOf } from "./hash.ts";
import { logOf } from "./log.ts";
import { callSession } from "./stub.ts";

const DAY = 86_400_000;
/** Each page costs two trips to the database, and Cloudflare's free plan allows one run 50. */
const PAGES = 10;
const PAGE_SIZE = 50;

type Fate = "erased" | "kept" | "failed";

/**
 * Continues where the last run stopped. Otherwise the sessions that must be kept could fill every
 * run's pages, and the later ones would never be reached.
 */
export async function runRetention(env: Env, now: number): Promise<void> {
  const days = readRetentionDays(env);
  if (days === undefined) return;
  const db = connect(env);
  const page = { idleSince: now - days * DAY, now, limit: PAGE_SIZE };
  const counts: Record<Fate, number> = { erased: 0, kept: 0, failed: 0 };

  let place = await readPlace(db);
  for (let pages = 0; pages < PAGES; pages++) {
    const { idle, next } = await idleAfter(db, place, page);
    for (const session of idle) counts[await retire(env, session)] += 1;
    place = next ?? START;
    await savePlace(db, place);
    if (!next) break;
  }
  const more = place !== START;
  (env.OUTPUT ?? console).log(
    JSON.stringify({ time: timeView(now), job: "retention", ...counts, more }),
  );
}

async function retire(env: Env, { tenant, name, activeAt, owes }: IdleSession): Promise<Fate> {
  if (owes || name === null) return "kept";
  const caller = { env, tenant, policy: resolvePolicy(defaultPolicy), size: 0 };
  try {
    // If a call has arrived since the session was read, `activeAt` is later and nothing is erased.
    const { erased } = await callSession(caller, name, "erase", { idleSince: activeAt });
    return erased ? "erased" : "kept";
  } catch (error) {
    logOf(env).fault(addressOf(tenant, name), error);
    return "failed";
  }
}
