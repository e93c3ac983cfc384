// Erases parts of sessions: what has outlived the retention period, or all that belongs to one chat.
// Neither calls a session. They write as any other writer may, and a session's next commit finds
// that its version has changed.
import type { Env } from "../../schema/caller.ts";
import { subrequestsOf } from "../../schema/jobs.ts";
import type { ReadAnswer } from "../../schema/reads.ts";
import { readRetentionDays } from "../../schema/settings.ts";
import type { ChatAddress } from "../../schema/tables/sessions.ts";
import { timeView } from "../../schema/views.ts";
import { blankSession } from "../decide/state.ts";
import { connect } from "../store/database.ts";
import { eraseChatIn, sessionsOfChat } from "../store/erasing/chat.ts";
import { sessionsToSweep, sweepSessions } from "../store/erasing/expired.ts";

const DAY = 86_400_000;
/** How much longer than the period a text is kept while a user may still be missing it. */
const GRACE_DAYS = 7;
const SESSIONS_A_PAGE = 200;
const TRIPS_A_PAGE = 3;

const { key: _key, tenant: _tenant, version: _version, ...blank } = blankSession("", "", 0);

export async function runRetention(env: Env, now: number): Promise<void> {
  const days = readRetentionDays(env);
  if (days === undefined) return;
  const db = connect(env);
  const cutoff = now - days * DAY;
  const horizon = { now, cutoff, lastCutoff: cutoff - GRACE_DAYS * DAY };
  const done = { erased: 0, records: 0, more: true };

  for (let trips = subrequestsOf(env); done.more && trips >= TRIPS_A_PAGE; trips -= TRIPS_A_PAGE) {
    const keys = await sessionsToSweep(db, horizon, SESSIONS_A_PAGE);
    done.more = keys.length > 0;
    if (!done.more) break;
    const { records, sessions } = await sweepSessions(db, keys, horizon, blank);
    done.erased += sessions;
    done.records += records;
  }
  (env.OUTPUT ?? console).log(JSON.stringify({ time: timeView(now), job: "retention", ...done }));
}

export async function eraseChat(
  env: Env,
  tenant: string,
  chat: ChatAddress,
): Promise<ReadAnswer<"eraseChat">> {
  const db = connect(env);
  const found = await sessionsOfChat(db, tenant, chat, SESSIONS_A_PAGE + 1);
  const keys = found.slice(0, SESSIONS_A_PAGE);
  if (keys.length > 0) await eraseChatIn(db, keys, chat, blank);
  return { sessions: keys.length, more: found.length > keys.length };
}
