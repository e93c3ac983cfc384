import { expect, onTestFinished, test } from "vitest";
import { defaultPolicy } from "../../schema/constants.ts";
import { hooks } from "../../schema/hooks/index.ts";
import { resolvePolicy } from "../../schema/policy.ts";
import { SILENT } from "../../src/local/service.ts";
import { SESSIONS_KEPT, Sessions } from "../../src/local/sessions.ts";
import { openStorage } from "../../src/local/storage.ts";
import { callOf } from "../../src/session/calls.ts";
import { addressOf } from "../../src/session/hash.ts";
import { platformOf } from "../../src/session/platform.ts";
import { folderForTest } from "../support/embedded.ts";
import { ANSWER, CHAT, times } from "../support/samples.ts";

async function setUp() {
  const storage = await openStorage({}, folderForTest());
  onTestFinished(storage.close);
  const sessions = new Sessions(platformOf({ DATABASE: storage.db, OUTPUT: SILENT }));
  async function call(hook, session, fields, size = 100) {
    const body = hooks[hook].request.parse({ session, origin: CHAT, ...fields });
    const caller = { policy: resolvePolicy(defaultPolicy), size };
    return (await sessions.call(addressOf("acme", session), callOf(hook, body, caller))).answer;
  }
  return { sessions, call };
}
const ending = { round: "1", text: ANSWER };

test("only so many idle sessions stay in memory, and one that left still replays", async () => {
  const { sessions, call } = await setUp();
  const answers = await times(SESSIONS_KEPT + 20, (n) => call("end-of-turn", `s${n}`, ending));
  expect(sessions.size).toBe(SESSIONS_KEPT);
  expect(await call("end-of-turn", "s0", ending)).toEqual({ ...answers[0], replayed: true });
});

test("fewer stay where their calls were large, but never is one dropped under a call", async () => {
  const { sessions, call } = await setUp();
  await call("round-start", "busy", { round: "1" });
  const waiting = call("round-start", "busy", { round: "2", waitSeconds: 25 });
  for (let n = 0; n < 10; n++) await call("end-of-turn", `s${n}`, ending, 2_000_000);
  expect(sessions.size).toBe(1 + 4);
  await call("end-of-turn", "busy", ending);
  expect(await waiting).toMatchObject({ snapshotSeq: 1 });
});
