import type { KeyHolder } from "../schema/caller.ts";
import { Refused } from "../schema/problem.ts";
import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { eraseChat } from "../src/session/retention.ts";
import { callSession } from "../src/session/stub.ts";
import { connect } from "../src/store/database.ts";
import { claimSignature, markDone } from "../src/store/signatures.ts";

export const erase = endpoint({
  method: "delete",
  path: "/v1/sessions",
  summary: "Erase a session",
  ...reads.erase,
  handle: (caller, { query }) =>
    onceIfSigned(caller, { erased: false }, () => callSession(caller, query.session, "erase", {})),
});

export const chatErase = endpoint({
  method: "delete",
  path: "/v1/chats",
  summary: "Erase everything of one chat, in every session that has used it",
  ...reads.eraseChat,
  handle: (caller, { query }) =>
    // A retry cannot know whether the first call left some sessions, so it says to ask again.
    onceIfSigned(caller, { sessions: 0, more: true }, () =>
      eraseChat(caller.env, caller.tenant, query),
    ),
});

async function onceIfSigned<Answer>(
  { env, signature }: KeyHolder,
  onRepeat: Answer,
  carryOut: () => Promise<Answer>,
): Promise<Answer> {
  if (!signature) return carryOut();

  const db = connect(env);
  const earlierUse = await claimSignature(db, signature);
  if (earlierUse === "other-request") {
    const detail = "This signature came with another request. Sign each call with a new id.";
    throw new Refused("unauthorized", detail);
  }
  // A host's retry cannot be told from an attacker's replay. Neither may erase what has been
  // stored since the first call.
  if (earlierUse === "done") return onRepeat;
  const answer = await carryOut();
  await markDone(db, signature);
  return answer;
}
