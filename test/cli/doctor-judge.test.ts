import { afterAll, expect, test } from "vitest";
import { judgeCases } from "../../src/cli/judge-cases.ts";
import { replyonce } from "../support/command.ts";
import { MODEL_KEY, mockModel } from "../support/model.ts";
import { keys } from "../support/service.ts";
import { serviceForFile } from "../support/suite.ts";

const model = await mockModel({ timeoutMs: 4_000 });
afterAll(model.close);
const service = await serviceForFile({ variables: model.variables });

async function doctor(answer, key = keys.bearer) {
  model.answer = answer;
  model.asked.length = 0;
  const { code, stdout } = await replyonce([
    "doctor",
    "--json",
    "--url",
    service.url,
    "--key",
    key,
  ]);
  expect(stdout).not.toContain(MODEL_KEY);
  return { code, ...JSON.parse(stdout).checks.find(({ check }) => check === "judge") };
}

const says = (isOwed, { result }) =>
  result ? (isOwed ? "NOT_TOLD" : "TOLD") : isOwed ? "NEEDED" : "NOT_NEEDED";
const caseOf = (data) => judgeCases.find(({ text }) => text === (data.text ?? data.result));
const rightly = (data) => says(caseOf(data).isOwed, data);

test("passes a model that judges every case correctly", async () => {
  expect(await doctor(rightly)).toMatchObject({ code: 0, status: "ok" });
  expect(model.asked).toHaveLength(12);
});

test("warns of a model that would lose even one reply, and names the case", async () => {
  const { status, detail } = await doctor((data) =>
    caseOf(data).name === "one changed word" ? "NOT_NEEDED" : rightly(data),
  );
  expect(status).toBe("warning");
  expect(detail).toMatch(/^This model would lose replies: it withheld 1 of 7 .*one changed word/);
});

test("warns of a model that stops nothing", async () => {
  expect(await doctor((data) => says(true, data))).toMatchObject({
    status: "warning",
    detail: "It let 5 of 5 duplicates through.",
  });
});

test("warns of cases that got no verdict", async () => {
  const { detail } = await doctor((data) => (data.result ? "Hard to say" : rightly(data)));
  expect(detail).toMatch(/^4 of 12 cases got no verdict. .*none of the three words\.$/);
});

test("fails soon on a model that refuses its key", async () => {
  const found = await doctor((_, response) => void response.writeHead(401).end(MODEL_KEY));
  expect(found).toMatchObject({
    code: 1,
    status: "failed",
    detail: expect.stringContaining("HTTP 401"),
  });
  expect(model.asked).toHaveLength(3);
});

test("does not try the model with a read key", async () => {
  expect(await doctor(rightly, keys.read)).toMatchObject({ code: 0, status: "skipped" });
  expect(model.asked).toEqual([]);
});
