import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { migrate } from "../../src/local/migrate.ts";
import { serveCapped } from "../faults/capped.ts";
import { databaseForTest } from "../support/database.ts";
import { keys, REPLYONCE_KEYS } from "../support/service.ts";
import { faults, startProxy } from "./proxy.ts";
import { ANSWER, origin } from "./setup.ts";

const TRIP_MS = 80;
const COMMIT_MS = 100;
const SQLD_RESPONSE_BYTES = 10_000_000;

/** The Worker under Cloudflare's heap limit, with replies that a crashed host left pending. */
async function leftBehind(replies) {
  const database = await databaseForTest();
  await migrate(database.variables);
  const script = readFileSync("dist/worker/index.js", "utf8");
  const url = await serveCapped(script, { ...database.variables, REPLYONCE_KEYS });
  const operator = createClient({ url, key: keys.bearer, timeoutMs: 60_000 });
  for (const [round, reply] of replies.entries()) {
    await operator.strict.endOfTurn({ round, origin, ...reply });
  }
  const received = [];
  const send = async ({ session, text }) => void received.push({ session, text });
  const drainWith = (client, more) => client.drainOutbox({ olderThanSeconds: 0, send, ...more });
  return { database, url, operator, received, drainWith };
}

/** A database far away, which caps its responses as `sqld` does. */
async function distant(body, forward, response) {
  await sleep(TRIP_MS + (/\b(insert|update)\b/i.test(body) ? COMMIT_MS : 0));
  const answer = await forward();
  if (Buffer.byteLength(answer) <= SQLD_RESPONSE_BYTES) return answer;
  response.statusCode = 413;
  return JSON.stringify({ message: "Response is too large", code: "RESPONSE_TOO_LARGE" });
}

const twenty = (reply) => Array.from({ length: 20 }, (_, n) => reply(n));
const bySession = (a, b) => a.session.localeCompare(b.session);
const chinese = (n) => `第${n}份报告：${"备份已经完成。".repeat(28_000)}`.slice(0, 190_000);

describe("over a slow database", { timeout: 120_000 }, () => {
  test("twenty replies in twenty sessions are each sent once, within the default timeout", async () => {
    const replies = twenty((n) => ({ session: `chat ${n}`, text: ANSWER }));
    const { database, url, operator, received, drainWith } = await leftBehind(replies);
    database.around = distant;
    const warnings = [];
    await drainWith(
      createClient({ url, key: keys.bearer, onWarning: (one) => warnings.push(one) }),
    );
    expect([received.sort(bySession), warnings]).toEqual([replies.sort(bySession), []]);
    expect((await operator.read.attention()).items).toEqual([]);
  });

  test.each([
    ["one session", () => "chat"],
    ["twenty", (n) => `chat ${n}`],
  ])("twenty Chinese texts of 190,000 characters in %s are each sent once", async (_name, name) => {
    const replies = twenty((n) => ({ session: name(n), text: chinese(n) }));
    const { database, operator, received, drainWith } = await leftBehind(replies);
    database.around = distant;
    await drainWith(operator);
    const shown = ({ session, text }) => [session, text.slice(0, 8), text.length];
    expect(received.sort(bySession).map(shown)).toEqual(replies.sort(bySession).map(shown));
  });
});

test("answers that never reach the host spend none of a reply's offers", async () => {
  const replies = [{ session: "chat", text: ANSWER }];
  const { url, received, drainWith } = await leftBehind(replies);
  const proxy = await startProxy(url);
  onTestFinished(proxy.stop);
  const client = createClient({ url: proxy.url, key: keys.bearer, onWarning() {} });
  for (let drains = 0; drains < 4; drains++) {
    proxy.fail(faults.loseAnswer);
    await drainWith(client, { leaseSeconds: 0.001 });
    // A call that gets through keeps the client from pausing.
    proxy.heal();
    await client.spawn({ session: "other", run: drains });
  }
  expect(received).toEqual([]);
  await drainWith(client);
  expect(received).toEqual(replies);
}, 60_000);
