// Every route with every kind of key. A new route fails here until it has a row in `routes`.
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ANSWER, CHAT } from "../support/samples.ts";
import { keys } from "../support/service.ts";
import { sendWith, signedHeaders } from "../support/signing.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

const bearer = (key) => ({ authorization: `Bearer ${key}` });
const keyOf = async (session) =>
  bearer((await service.hook("session-keys", { session, expiresInSeconds: 600 })).key);

/** The headers of each kind of key, for a call on a session. */
const kinds = {
  none: () => ({}),
  unknown: () => bearer("test-key-that-nobody-was-given"),
  full: () => bearer(keys.bearer),
  "full, signing": (_session, body) => signedHeaders(body),
  read: () => bearer(keys.read),
  "read, signing": (_session, body) => signedHeaders(body, { key: keys.readSigning }),
  "its session's": (session) => keyOf(session),
  "another session's": (session) => keyOf(`${session}-2`),
};

const ANYONE = Object.keys(kinds);
const FULL = ["full", "full, signing"];
const READERS = [...FULL, "read", "read, signing"];
const HOSTS = [...FULL, "its session's"];
const READERS_AND_HOSTS = [...READERS, "its session's"];

/**
 * The route, who may call it, and its body or query. The session that it is given has the row
 * `sent` and the withheld text `kept`.
 */
const routes = [
  ["GET /", ANYONE, () => ({})],
  ["GET /health", ANYONE, () => ({})],
  ["GET /openapi.json", ANYONE, () => ({})],
  ["POST /v1/round-start", HOSTS, (session) => ({ session, round: "r" })],
  ["POST /v1/messages", HOSTS, (session) => ({ session, id: "new", to: CHAT, text: "Hi." })],
  ["POST /v1/end-of-turn", HOSTS, (session) => ({ session, round: "r", text: "Hi." })],
  ["POST /v1/spawn", HOSTS, (session) => ({ session, run: "c" })],
  ["POST /v1/completion-announce", HOSTS, (session) => ({ session, run: "c" })],
  ["POST /v1/receipts", HOSTS, (session) => ({ session, id: "sent", state: "failed" })],
  ["POST /v1/release", HOSTS, (session) => ({ session, id: "kept" })],
  ["POST /v1/cancel", HOSTS, (session) => ({ session, round: "r" })],
  ["POST /v1/dismiss", HOSTS, (session) => ({ session, id: "sent" })],
  ["POST /v1/outbox", HOSTS, (session) => ({ session, olderThanSeconds: 0 })],
  ["POST /v1/outbox", FULL, () => ({})],
  ["POST /v1/outbox", FULL, () => ({ session: null })],
  [
    "POST /v1/hosts/claude-code",
    HOSTS,
    // Claude Code's body may hold any field, so a stray `session` must not decide.
    (session) => ({
      hook_event_name: "UserPromptSubmit",
      session_id: session,
      session: `${session}-2`,
      prompt_id: "p",
      prompt: "Hi.",
    }),
  ],
  ["GET /v1/messages", READERS_AND_HOSTS, (session) => ({ session })],
  ["GET /v1/timeline", READERS_AND_HOSTS, (session) => ({ session })],
  ["GET /v1/sessions", READERS, () => ({})],
  ["GET /v1/attention", READERS, () => ({})],
  ["GET /v1/metrics", READERS, () => ({})],
  ["GET /v1/receiver", READERS, () => ({})],
  ["POST /v1/receiver/resume", FULL, () => ({})],
  ["GET /v1/stats", READERS, () => ({})],
  ["DELETE /v1/chats", FULL, () => CHAT],
  ["DELETE /v1/sessions", FULL, (session) => ({ session })],
  ["POST /v1/session-keys", FULL, (session) => ({ session, expiresInSeconds: 60 })],
  ["POST /v1/judge", FULL, () => ({ kind: "needed", text: "Sent.", replies: [ANSWER] })],
];

test("the table has every route that the service describes", async () => {
  const { paths } = (await service.request("GET", "/openapi.json")).body;
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(new Set(routes.map(([route]) => route))).toEqual(
    new Set([...described, "GET /", "GET /openapi.json"]),
  );
});

describe.each(routes)("%s (%#)", (route, allowed, inputFor) => {
  test("answers the keys that it should, and the others change nothing", async () => {
    const { session, send, read } = sessionOn(service, { session: randomUUID() });
    await send("sent", ANSWER, { round: "first" });
    await send("kept", ANSWER, { round: "first" });
    const isPost = route.startsWith("POST");
    const body = isPost ? JSON.stringify(inputFor(session)) : "";
    const request = isPost ? route : `${route}?${new URLSearchParams(inputFor(session))}`;
    const call = async (kind) => sendWith(service, request, await kinds[kind](session, body), body);

    const before = await read("timeline");
    for (const kind of ANYONE.filter((name) => !allowed.includes(name))) {
      const refusal = ["none", "unknown"].includes(kind)
        ? [401, "unauthorized"]
        : [403, "forbidden"];
      const { status, body } = await call(kind);
      expect([status, body.code], kind).toEqual(refusal);
    }
    expect(await read("timeline")).toEqual(before);
    for (const kind of allowed) expect((await call(kind)).status, kind).toBe(200);
  });
});
