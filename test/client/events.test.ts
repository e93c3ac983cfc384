import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { verifyEvent } from "../../src/client/index.ts";

const secretOf = (words) => `whsec_${Buffer.from(words).toString("base64")}`;
const secret = secretOf("a-made-up-secret-for-pushed-events");
const event = { type: "outbox.due", timestamp: "2026-12-25T09:31:00Z", data: { session: "Zoë" } };
const body = JSON.stringify(event);

function signed({ key = secret, secondsAgo = 0 } = {}) {
  const at = new Date(Date.now() - secondsAgo * 1000);
  return {
    "webhook-id": "msg_1",
    "webhook-timestamp": `${Math.floor(at.getTime() / 1000)}`,
    "webhook-signature": new Webhook(key).sign("msg_1", at, body),
  };
}

function upperCase(headers) {
  return Object.fromEntries(Object.entries(headers).map(([name, v]) => [name.toUpperCase(), v]));
}

function amongOthers(headers) {
  return { ...headers, "webhook-signature": `v2,x v1,%% ${headers["webhook-signature"]}` };
}

test.each([
  ["Node's headers and a Buffer", () => ({ headers: signed(), body: Buffer.from(body) })],
  ["a Headers and a text", () => ({ headers: new Headers(signed()) })],
  ["an ArrayBuffer", () => ({ headers: signed(), body: new TextEncoder().encode(body).buffer })],
  ["names in upper case", () => ({ headers: upperCase(signed()) })],
  ["several signatures", () => ({ headers: amongOthers(signed()) })],
  ["a secret read from a file", () => ({ headers: signed(), secret: `${secret}\n` })],
])("an event that the standard's library signed is accepted, with %s", async (_name, given) => {
  expect(await verifyEvent({ secret, body, ...given() })).toEqual({ ...event, id: "msg_1" });
});

test.each([
  ["another body", () => ({ body: body.replace("Zoë", "ops") }), /does not match/],
  ["another id", () => ({ headers: { ...signed(), "webhook-id": "msg_2" } }), /does not match/],
  ["another secret", () => ({ headers: signed({ key: secretOf("another") }) }), /does not match/],
  ["an old time", () => ({ headers: signed({ secondsAgo: 310 }) }), /5 minutes/],
  ["a time to come", () => ({ headers: signed({ secondsAgo: -310 }) }), /5 minutes/],
  ["no real time", () => ({ headers: { ...signed(), "webhook-timestamp": "noon" } }), /5 minutes/],
  ["no headers", () => ({ headers: new Headers() }), /no `webhook-id`/],
])("an event with %s is refused", async (_name, given, message) => {
  await expect(verifyEvent({ secret, body, headers: signed(), ...given() })).rejects.toMatchObject({
    code: "unauthorized",
    message: expect.stringMatching(message),
  });
});

test.each([
  [{ secret: undefined }, /the secret must be/],
  [{ secret: "whsec_" }, /the secret must be/],
  [{ body: event }, /not parsed/],
])("the receiver's own mistake, %j, is named", async (given, message) => {
  await expect(verifyEvent({ secret, body, headers: signed(), ...given })).rejects.toThrow(message);
});
