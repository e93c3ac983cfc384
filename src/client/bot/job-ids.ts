// A job's id is tied to the session that spawned it. Any process can then check where its result
// belongs, even while the service is down. It holds only what queues allow in a key: [\w-].
import { limits } from "../../../schema/constants.ts";
import { LOCAL_ID_PREFIX, localId } from "../degraded/id.ts";
import { type Place, placeOf } from "./place.ts";
import type { Chat } from "./types.ts";

const JOB_ID = /^([^_]+)_([\da-f]+)(?:_((?:[\da-f]{2})+))?$/;

export async function newJobId({ session, origin }: Place): Promise<string> {
  const nonce = crypto.randomUUID();
  const id = `${nonce}_${await checkOf(nonce, session)}`;
  if (origin.threadId === undefined) return id;
  const bytes = new TextEncoder().encode(origin.threadId);
  const whole = `${id}_${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  // A thread that does not fit has to be named by whoever reports the job.
  return whole.length <= limits.idLength ? whole : id;
}

/** Where a job was spawned. Throws unless that is the given chat, whose thread may be left out. */
export async function placeOfJob(
  bot: Parameters<typeof placeOf>[0],
  run: string,
  { chat, thread }: Chat,
): Promise<Place> {
  const [, nonce, check, hex = ""] = JOB_ID.exec(run) ?? [];
  if (!nonce)
    throw new TypeError("replyonce: the run must be an id that turn.spawn gave for a job");
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  const isLeftOut = (thread ?? "") === "";
  const place = placeOf(bot, {
    chat,
    thread: isLeftOut ? new TextDecoder().decode(bytes) : thread,
  });
  if (check === (await checkOf(nonce, place.session))) return place;
  throw new TypeError(
    "replyonce: that run was spawned in another chat or thread, or by another bot",
  );
}

async function checkOf(nonce: string, session: string): Promise<string> {
  return (await localId(nonce, session)).slice(LOCAL_ID_PREFIX.length);
}
