import { expect, test } from "vitest";
import { keys } from "../support/service.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

test.each([
  [`Bearer ${keys.bearer}`, 200],
  [`bearer  ${keys.bearer}`, 200],
  [`Bearer ${keys.bearer.slice(1)}`, 401],
  [`Bearer ${keys.bearer}1`, 401],
  [`Bearer ${keys.bearer.slice(0, -1)}9`, 401],
  [`Bearer ${keys.signing}`, 401],
  [keys.bearer, 401],
  ["Bearer ", 401],
])("Authorization: %s gives %i", async (authorization, status) => {
  const response = await fetch(`${service.url}/v1/stats`, { headers: { authorization } });
  expect(response.status).toBe(status);
});

test("tenants with equal ids share nothing", async () => {
  const [ours, theirs] = [keys.bearer, keys.other].map((key) =>
    sessionOn(service, { session: "same", key }),
  );
  await ours.start("r");
  await ours.send("m", "Ours.");
  expect(await theirs.start("other")).toMatchObject({ snapshotSeq: 0 });
  expect((await theirs.post("receipts", { id: "m", state: "failed" })).status).toBe(404);
  expect(await theirs.rows()).toEqual([]);
});

test("with no keys, all of /v1 is refused, and the open routes still answer", async () => {
  const keyless = await serviceForTest({ variables: { REPLYONCE_KEYS: "{}" } });
  const paths = ["/v1/stats", "/v1/nothing", "/health", "/openapi.json"];
  const answers = await Promise.all(paths.map((path) => keyless.request("GET", path)));
  expect(answers.map((answer) => answer.status)).toEqual([401, 401, 200, 200]);
  expect(answers[0].headers.get("www-authenticate")).toBe("Bearer");
});

test("stats says what the key may do", async () => {
  expect((await service.read("stats")).scope).toBe("full");
  expect((await service.read("stats", {}, keys.read)).scope).toBe("read");
});
