import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { defaultPolicy } from "../../schema/constants.ts";
import { request as endOfTurn } from "../../schema/hooks/end-of-turn.ts";
import { metricsText } from "../../schema/metrics.ts";
import { callOf } from "../../src/session/calls.ts";
import { addressOf } from "../../src/session/hash.ts";
import { SessionQueue } from "../../src/session/session.ts";
import { connect } from "../../src/store/database.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, CHAT, FINDINGS } from "../support/samples.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

test("metrics gives the tenant's counts and open items, with every kind", async () => {
  const service = await serviceForTest();
  const on = sessionOn(service);
  await on.end("r1", ANSWER);
  await on.end("r2", "", { sent: [{ id: "m", to: CHAT, text: "It is 12.", state: "failed" }] });
  await sessionOn(service).complete("c", FINDINGS, { origin: CHAT });
  await sessionOn(service, { key: service.keys.other }).end("r", ANSWER);

  const headers = { authorization: `Bearer ${service.keys.read}` };
  const response = await fetch(`${service.url}/v1/metrics`, { headers });
  expect(response.headers.get("content-type")).toBe("text/plain; version=0.0.4; charset=utf-8");
  const lines = (await response.text()).split("\n");
  expect(lines.filter((line) => !line.startsWith("#"))).toEqual([
    'replyonce_attention_items{tenant="acme",kind="failed"} 1',
    'replyonce_attention_items{tenant="acme",kind="unknown"} 0',
    'replyonce_attention_items{tenant="acme",kind="withheld"} 0',
    'replyonce_attention_items{tenant="acme",kind="abandoned"} 0',
    'replyonce_attention_items{tenant="acme",kind="unanswered"} 0',
    'replyonce_pending_messages{tenant="acme"} 1',
    'replyonce_owed_results{tenant="acme"} 1',
    'replyonce_waiting_events{tenant="acme"} 0',
    'replyonce_dropped_events{tenant="acme"} 0',
    'replyonce_receiver_stopped{tenant="acme"} 0',
    'replyonce_sessions{tenant="acme"} 2',
    'replyonce_decisions{tenant="acme",reason="bare"} 1',
    'replyonce_decisions{tenant="acme",reason="not-delivered"} 1',
    'replyonce_decisions{tenant="acme",reason="receipt-failed"} 1',
    "",
  ]);
  expect(lines.filter((line) => /^# TYPE \w+ gauge$/.test(line))).toHaveLength(8);
});

test("a tenant's name stays inside its label", () => {
  const none = { sessions: 0, pendingMessages: 0, owedResults: 0, receiver: {} };
  const text = metricsText({ tenant: 'a"b\\c\nd', counts: {}, attention: {}, ...none });
  expect(text).toContain('\nreplyonce_sessions{tenant="a\\"b\\\\c\\nd"} 0\n');
});

test("hours start on the viewer's own, so that they add up to the viewer's days", async () => {
  const database = await databaseForTest();
  const service = await serviceForTest({ variables: database.variables });
  const day = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 10);
  let now;
  const session = new SessionQueue(addressOf("acme", "late"), {
    db: connect(database.variables),
    log: { decision() {}, fault() {} },
    now: () => now,
    nonce: randomUUID,
  });
  // Midnight is at 18:30 UTC in Kolkata, and at 18:15 in Kathmandu.
  for (const round of ["18:10", "18:20", "18:40", "18:50"]) {
    now = Date.parse(`${day}T${round}Z`);
    const body = endOfTurn.parse({ session: "late", round, origin: CHAT, text: `It is ${round}.` });
    await session.call(callOf("end-of-turn", body, { policy: defaultPolicy, size: 0 }));
  }
  async function hoursAt(utcOffset) {
    const { hours } = await service.read("stats", { utcOffset });
    return Object.fromEntries(hours.map(({ hour, counts }) => [hour.slice(11, 16), counts.reply]));
  }
  expect(await hoursAt("")).toEqual({ "18:00": 4 });
  expect(await hoursAt(330)).toEqual({ "17:30": 2, "18:30": 2 });
  expect(await hoursAt(345)).toEqual({ "17:15": 1, "18:15": 3 });
  expect(await hoursAt(-210)).toEqual({ "17:30": 2, "18:30": 2 });
  await expect(hoursAt(5.5)).rejects.toThrow("minutes east of UTC");
});
