import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { readJudge } from "../../schema/settings.ts";
import { serveWorker } from "../../src/dev/worker.ts";
import { replyonce } from "../support/command.ts";
import { databaseForTest } from "../support/database.ts";
import { MODEL_KEY, mockModel } from "../support/model.ts";
import { ANSWER, NOTE, textsOf } from "../support/samples.ts";
import { callsTo, REPLYONCE_KEYS, startService } from "../support/service.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

const good = { url: "http://127.0.0.1:1/v1", model: "m", key: MODEL_KEY };
const settingOf = (change) => ({ REPLYONCE_JUDGE: JSON.stringify({ ...good, ...change }) });

test("a setting may be blank or off, and its key and timeout may be left out", () => {
  for (const REPLYONCE_JUDGE of [undefined, " ", "Off"]) {
    expect(readJudge({ REPLYONCE_JUDGE })).toBeUndefined();
  }
  expect(readJudge(settingOf({ key: null }))).toEqual({ ...good, key: "", timeoutMs: 2_500 });
  expect(readJudge(settingOf({ timeoutMs: "900" })).timeoutMs).toBe(900);
});

test.each([
  [{ url: "localhost:11434" }, "url: must be an https:// or http:// URL"],
  [{ url: `https://me:${MODEL_KEY}@model.invalid` }, "url: must be"],
  [{ model: " " }, "model: must be the model's name"],
  [{ key: `Bearer ${MODEL_KEY}` }, "key: must be a key with no spaces"],
  [{ timeoutMs: 4_001 }, "timeoutMs: must be from 1 to 4000"],
  [{ timeoutMs: "soon" }, "timeoutMs: must be from 1 to 4000"],
  [{ [MODEL_KEY]: true }, "must look like"],
])("%j stops the service from starting, and no key is quoted", async (change, fault) => {
  const { message } = await startService({ variables: settingOf(change) }).catch((error) => error);
  expect(message).toContain(`REPLYONCE_JUDGE is not valid: ${fault}`);
  expect(message).not.toContain(MODEL_KEY);
});

test("a Worker with a bad setting names it at /health, and its hooks go on", async () => {
  const database = await databaseForTest();
  expect((await replyonce(["migrate"], { env: database.variables })).code).toBe(0);
  const variables = { REPLYONCE_KEYS, ...database.variables, ...settingOf({ model: null }) };
  const worker = await serveWorker({ port: 0, variables, log: new PassThrough().resume() });
  onTestFinished(() => worker.miniflare.dispose());
  const service = callsTo(worker.url);
  expect((await service.request("GET", "/health")).body.detail).toMatch(/^REPLYONCE_JUDGE is not/);
  expect(textsOf(await sessionOn(service).end("r", ANSWER))).toEqual([ANSWER]);
});

test.each([
  ["never answers", () => {}],
  ["never finishes its answer", (_, response) => void response.write("{")],
])("a model that %s is given up on", async (_, answer) => {
  const model = Object.assign(await mockModel({ timeoutMs: 300 }), { answer });
  onTestFinished(model.close);
  const service = await serviceForTest({ variables: model.variables });
  const { send, end } = sessionOn(service);
  await send("a", ANSWER, { round: "r" });
  expect((await end("r", NOTE)).action).toBe("silent");
  await expect.poll(service.logged).toMatch(/did not answer within 300 ms|No time/);
});
