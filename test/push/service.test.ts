// Pushed events as a local service sends them, from workerd and on its own schedule.
import { rmSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { crons } from "../../schema/jobs.ts";
import { verifyEvent } from "../../src/client/index.ts";
import { connect } from "../../src/store/database.ts";
import { replyonce } from "../support/command.ts";
import { databaseForTest } from "../support/database.ts";
import { receiverForTest, secret } from "../support/receiver.ts";
import { ANSWER, CHAT } from "../support/samples.ts";
import { scratchFolder, startService } from "../support/service.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

const SOON = { timeout: 20_000 };
const variablesFor = ({ webhook }) => ({ REPLYONCE_WEBHOOKS: JSON.stringify({ acme: webhook }) });
const failSend = (on) =>
  on.end("r", "", { sent: [{ id: "m", to: CHAT, text: ANSWER, state: "failed" }] });

/** Runs the job as its cron would, that many seconds from now. */
async function runIn(service, seconds) {
  const scheduledTime = new Date(Date.now() + seconds * 1000);
  await (await service.miniflare.getWorker()).scheduled({ cron: crons.push, scheduledTime });
}

test("an event arrives after two failures and a restart, as the standard signs it", async () => {
  const receiver = await receiverForTest();
  receiver.answer = (response) =>
    response.writeHead(receiver.requests.length > 2 ? 200 : 500).end();
  const options = { data: scratchFolder(), variables: variablesFor(receiver) };
  let service = await startService(options);
  onTestFinished(async () => {
    await service.stop();
    rmSync(options.data, { recursive: true });
  });
  await failSend(sessionOn(service));
  await expect.poll(() => receiver.requests.length, SOON).toBe(1);
  await runIn(service, 7);
  expect(receiver.requests).toHaveLength(2);
  await expect.poll(service.logged).toMatch(/"job":"push","tenant":"acme".*"failed":1.*HTTP 500/);

  await service.stop();
  service = await startService(options);
  await runIn(service, 21);
  await runIn(service, 3_600);
  expect(receiver.requests).toHaveLength(3);

  const [item] = (await service.read("attention")).items;
  const event = { type: "attention.added", timestamp: item.at, data: item };
  const id = receiver.requests[0].headers["webhook-id"];
  for (const { headers, body } of receiver.requests) {
    expect(new Webhook(secret).verify(body, headers)).toEqual(event);
    expect(await verifyEvent({ secret, headers, body })).toEqual({ ...event, id });
    expect(body).not.toContain("pharmacy");
  }
});

test("hooks are answered, and the service stops, while a receiver hangs", async () => {
  const receiver = await receiverForTest();
  let isHanging = false;
  receiver.answer = (response) => {
    isHanging = true;
    response.once("close", () => {
      isHanging = false;
    });
  };
  const service = await serviceForTest({ variables: variablesFor(receiver) });
  const on = sessionOn(service);
  await failSend(on);
  await expect.poll(() => isHanging, SOON).toBe(true);
  for (const round of [1, 2, 3]) await on.end(round, `It is ${round}.`);
  await failSend(sessionOn(service));
  expect([isHanging, receiver.requests.length]).toEqual([true, 1]);
});

test("a redirect is a failure, and is not followed", async () => {
  const receiver = await receiverForTest();
  receiver.answer = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
  const service = await serviceForTest({ variables: variablesFor(receiver) });
  await failSend(sessionOn(service));
  await expect.poll(service.logged, SOON).toContain("HTTP 307");
  expect(new Set(receiver.requests.map(({ url }) => url))).toEqual(new Set(["/events"]));
});

test("a host that never polls learns that a retry is due", async () => {
  const receiver = await receiverForTest();
  const service = await serviceForTest({ variables: variablesFor(receiver) });
  const on = sessionOn(service);
  await on.send("m", ANSWER);
  await on.hook("receipts", { id: "m", state: "retry", afterSeconds: 1 });
  await expect.poll(() => receiver.requests.length, SOON).toBe(1);
  const { type, data } = receiver.requests[0].event;
  expect([type, data]).toEqual(["outbox.due", { session: on.session }]);
  expect((await service.hook("outbox", data)).deliveries).toMatchObject([{ id: "m" }]);
});

test("a run that the database refuses says why, and the schedule goes on", async () => {
  const receiver = await receiverForTest();
  const database = await databaseForTest();
  const variables = { ...variablesFor(receiver), ...database.variables };
  const service = await serviceForTest({ variables });
  const client = connect(database.variables).$client;
  await client.execute("pragma query_only = on");
  await expect.poll(service.logged, SOON).toContain("it is read-only");
  await client.execute("pragma query_only = off");
  await failSend(sessionOn(service));
  await expect.poll(() => receiver.requests.length, SOON).toBe(1);
});

test("doctor and the metrics show a receiver that was given up on, and the command resumes it", async () => {
  const receiver = await receiverForTest();
  receiver.answer = (response) => response.writeHead(410).end();
  const service = await serviceForTest({ variables: variablesFor(receiver) });
  const run = (...args) => replyonce([...args, "--url", service.url, "--key", service.keys.bearer]);
  const headers = { authorization: `Bearer ${service.keys.read}` };
  const metrics = async () => (await fetch(`${service.url}/v1/metrics`, { headers })).text();
  await failSend(sessionOn(service));
  await expect.poll(metrics, SOON).toContain('replyonce_receiver_stopped{tenant="acme"} 1');
  await expect.poll(service.logged).toContain('"stopped":true');
  expect(await run("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed +receiver .*HTTP 410.*receiver --resume/),
  });

  receiver.answer = (response) => response.writeHead(204).end();
  expect((await run("receiver", "--resume")).stdout).toContain("Events are pushed");
  await expect.poll(() => receiver.requests.length, SOON).toBe(2);
  expect(await metrics()).toContain('replyonce_receiver_stopped{tenant="acme"} 0');
  expect((await run("doctor")).code).toBe(0);
});
