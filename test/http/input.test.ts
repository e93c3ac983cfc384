import { once } from "node:events";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseBody } from "../../src/http/input.ts";
import { CHAT } from "../support/samples.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();
const row = { id: "m", to: CHAT };

test.each([
  [{ round: undefined }, "/round", /required/],
  [{ round: 1.5 }, "/round", /string or a safe integer/],
  [{ txt: "Hi." }, "/txt", /not a known field/],
  [{ text: "x".repeat(200_001) }, "/text", /200000/],
  [{ origin: { channelType: "slack" } }, "/origin/platformId", /required/],
  [
    { destinations: { "a/b": { ...CHAT, thread: 1 } } },
    "/destinations/a~1b/thread",
    /not a known field/,
  ],
  [{ policy: { replyRule: "always" } }, "/policy/replyRule", /"answer"/],
  [{ sent: [row, { ...row, sentAt: "yesterday" }] }, "/sent/1/sentAt", /RFC 3339/],
  [{ sent: Array(900_000).fill(0) }, "/sent", /limit is 500/],
  [{ sent: [{ ...row, files: Array(501).fill("a") }] }, "/sent/0/files", /limit is 500/],
])("a bad body (%#) names its field, and changes nothing", async (fields, pointer, detail) => {
  const { post, read } = sessionOn(service);
  const answer = await post("end-of-turn", { round: "r", origin: CHAT, text: "Hi.", ...fields });
  expect(answer.headers.get("content-type")).toBe("application/problem+json");
  expect(answer).toMatchObject({
    status: 400,
    body: {
      status: 400,
      code: "invalid-request",
      errors: [{ pointer, detail: expect.stringMatching(detail) }],
    },
  });
  expect((await read("timeline")).total).toBe(0);
});

test("the limit on lists does not look inside a message's payload", () => {
  const payload = { buttons: Array(501).fill(0) };
  const parse = (body) => () => parseBody(Buffer.from(JSON.stringify(body)), { checkLists: true });
  expect(parse({ payload, sent: [{ payload: payload.buttons }] })).not.toThrow();
  expect(parse({ destinations: { payload } })).toThrow("/destinations/payload/buttons");
});

test.each(["", "session=s", "[]", "7", "[".repeat(500_000)])(
  "a body (%#) that is no JSON object is refused",
  async (body) => {
    expect(await service.post("spawn", body)).toMatchObject({
      status: 400,
      body: { errors: [{ pointer: "" }] },
    });
  },
);

const spawn = '{"session": "café", "run": 1}';

test.each([
  ["Latin-1", Buffer.from(spawn, "latin1"), /UTF-8: not Latin-1/],
  ["UTF-16", Buffer.from(`\ufeff${spawn}`, "utf16le"), /UTF-8.*UTF-16/],
  ["gzip", gzipSync(spawn), /gzip/],
  ["a comma after a field", spawn.replace("}", ",}"), /character 30\. Look for a trailing comma/],
  ["a comma after an item", spawn.replace("1", "[1,\r\n]"), /trailing comma/],
  ["single quotes", spawn.replaceAll('"', "'"), /character 2\..*single or curly quote/],
  ["nothing", "", /it is empty/],
])("a body with %s is refused by name, and is not quoted", async (name, body, detail) => {
  const headers = { authorization: `Bearer ${service.keys.bearer}` };
  if (name === "gzip") headers["content-encoding"] = "gzip";
  const response = await fetch(`${service.url}/v1/spawn`, { method: "POST", headers, body });
  const problem = await response.json();
  expect([response.status, problem.detail]).toEqual([400, expect.stringMatching(detail)]);
  expect(problem.detail).not.toContain("caf");
});

describe.each([
  ["20261227120000", "2026-12-27T12:00:00.000Z"],
  ["20261227", "2026-12-27T00:00:00.000Z"],
])("the time %s", (digits, meant) => {
  const calls = (sentAt) => [
    ["messages", { id: "m1", to: CHAT, text: "Hi.", sentAt }],
    ["end-of-turn", { round: "r", sent: [{ id: "m2", to: CHAT, text: "Hi.", sentAt }] }],
  ];

  test("is stored as that date", async () => {
    const { hook, rows } = sessionOn(service);
    for (const call of calls(digits)) await hook(...call);
    expect((await rows()).map(({ sentAt }) => sentAt)).toEqual([meant, meant]);
    for (const call of calls(digits)) expect((await hook(...call)).replayed).toBe(true);
  });
});

test("a byte order mark and a form's content type make no difference", async () => {
  const response = await fetch(`${service.url}/v1/spawn`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${service.keys.bearer}`,
      "content-type": "application/x-www-form-urlencoded",
    },
    body: '\ufeff{"session": 1,\r\n"run": 2}\r\n',
  });
  expect(await response.json()).toEqual({ snapshotSeq: 0, replayed: false });
});

test.each([true, false])("a body over 2 MiB is refused (with a length: %s)", async (hasLength) => {
  const body = new Blob([" ".repeat(2 * 1024 * 1024 + 1)]);
  const response = await fetch(`${service.url}/v1/spawn`, {
    method: "POST",
    headers: { authorization: `Bearer ${service.keys.bearer}` },
    body: hasLength ? body : body.stream(),
    duplex: "half",
  });
  expect([response.status, (await response.json()).code]).toEqual([413, "too-large"]);
});

test("a connection outlives a body that was too large", async () => {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  const sockets = new Set();
  for (let count = 0; count < 5; count++) {
    const sent = request(`${service.url}/v1/spawn`, { method: "POST", agent }).end(
      " ".repeat(6_000_000),
    );
    const [response] = await once(sent, "response");
    sockets.add(response.socket);
    expect((await json(response)).code).toBe("too-large");
  }
  expect(sockets.size).toBe(1);
});

test.each([
  ["messages", "/session"],
  ["messages?session=s&limit=1001", "/limit"],
  ["messages?session=s&afterSeq=two", "/afterSeq"],
  ["messages?session=s&after=2", "/after"],
  ["timeline?session=a&session=b", "/session"],
  ["sessions?after=x", "/after"],
])("GET /v1/%s names %s", async (path, pointer) => {
  expect(await service.request("GET", `/v1/${path}`)).toMatchObject({
    status: 400,
    body: { errors: [{ pointer }] },
  });
});

test("an unknown route is a problem document", async () => {
  expect(await service.request("GET", "/v1/spawn")).toMatchObject({
    status: 404,
    body: { code: "not-found" },
  });
});

test("a number out of range is told the range", async () => {
  const { body } = await service.request("GET", "/v1/stats?days=0");
  expect(body.errors).toEqual([
    { pointer: "/days", detail: "must be a whole number from 1 to 366" },
  ]);
});
