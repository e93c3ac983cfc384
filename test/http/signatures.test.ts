import Libsql from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, CHAT } from "../support/samples.ts";
import { keys } from "../support/service.ts";
import { sendWith, signedHeaders } from "../support/signing.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();
const STRANGER = `whsec_${btoa("some-other-signing-key")}`;

/** A new session with one row in it. */
async function filled(on = service) {
  const session = sessionOn(on);
  await session.send("m", ANSWER);
  const erase = (headers, body = "") =>
    sendWith(on, `DELETE /v1/sessions?session=${session.session}`, headers, body);
  return { ...session, erase };
}

describe("a signed hook", () => {
  const body = JSON.stringify({ session: "s", round: "r", origin: CHAT, text: "Tschüß." });
  const post = (headers, sent = body) => sendWith(service, "POST /v1/end-of-turn", headers, sent);

  test.each([
    [{}, 200, undefined],
    [{ age: 240 }, 200, undefined],
    [{ age: 360 }, 401, expect.stringContaining("5 minutes")],
    [{ age: -360 }, 401, expect.stringContaining("5 minutes")],
    [{ key: STRANGER }, 401, "The signature matches no key."],
  ])("with %j gives %i", async (options, status, detail) => {
    const answer = await post(signedHeaders(body, options));
    expect([answer.status, answer.body.detail]).toEqual([status, detail]);
  });

  test.each(["webhook-id", "webhook-timestamp"])("with no %s is told so", async (header) => {
    const { body: problem } = await post({ ...signedHeaders(body), [header]: "" });
    expect(problem).toMatchObject({ status: 401, detail: expect.stringContaining(header) });
  });

  test("is for its own body, and may be repeated or carry a second signature", async () => {
    const headers = signedHeaders(body);
    expect((await post(headers, `${body} `)).status).toBe(401);
    expect((await post(headers)).status).toBe(200);
    const both = `v1,${btoa("x".repeat(32))} ${headers["webhook-signature"]}`;
    expect((await post({ ...headers, "webhook-signature": both })).body.replayed).toBe(true);
  });
});

describe("a signature whose id names no request", () => {
  test("erases once: sent again, it spares what was stored since", async () => {
    const { erase, send, rows } = await filled();
    const headers = signedHeaders();
    expect((await erase(headers)).body).toEqual({ erased: true });
    await send("new", ANSWER);
    const respelt = { ...headers, "webhook-timestamp": `0${headers["webhook-timestamp"]}` };
    for (const again of [headers, respelt]) {
      expect(await erase(again)).toEqual({ status: 200, body: { erased: false } });
    }
    expect(await rows()).toHaveLength(1);
    const signedAfresh = signedHeaders("", { id: headers["webhook-id"], age: -2 });
    expect((await erase(signedAfresh)).body).toEqual({ erased: true });
  });

  test.each([
    "DELETE /v1/sessions?session=another",
    "GET /v1/stats",
    "GET /v1/stats?days=never",
    "GET /v1/no-such-route",
    "GET /health",
    "GET /openapi.json",
    "POST /v1/outbox",
  ])("cannot erase after it came with %s", async (first) => {
    const { erase, rows } = await filled();
    const headers = signedHeaders();
    await sendWith(service, first, headers);
    expect((await erase(headers)).body.detail).toMatch(/another request/);
    expect(await rows()).toHaveLength(1);
  });

  test("cannot erase where it was made for a hook's body", async () => {
    const { erase, rows } = await filled();
    expect((await erase(signedHeaders("{}"), "{}")).status).toBe(401);
    expect(await rows()).toHaveLength(1);
  });

  test("may be used for several reads", async () => {
    const headers = signedHeaders();
    for (const request of ["GET /v1/stats", "GET /v1/stats", "GET /v1/sessions"]) {
      expect((await sendWith(service, request, headers)).status).toBe(200);
    }
  });

  test("makes one session key, and none from another route's body", async () => {
    const make = (headers, body) => sendWith(service, "POST /v1/session-keys", headers, body);
    const body = JSON.stringify({ session: "s", expiresInSeconds: 60 });
    const headers = signedHeaders(body);
    expect((await make(headers, body)).status).toBe(200);
    expect((await make(headers, body)).status).toBe(401);
    const outbox = JSON.stringify({ session: "s" });
    expect((await make(signedHeaders(outbox), outbox)).status).toBe(400);
  });

  test("still erases on its host's retry, whichever trip failed", async () => {
    const database = await databaseForTest();
    const flaky = await serviceForTest({ variables: database.variables });
    // The trips claim the signature, erase, and mark the signature done.
    for (const failing of [1, 2, 3]) {
      const { erase, rows } = await filled(flaky);
      const headers = signedHeaders();
      database.trips = 0;
      database.around = (_body, forward) => (database.trips === failing ? undefined : forward());
      expect((await erase(headers)).status).toBe(503);
      database.around = (_body, forward) => forward();
      expect((await erase(headers)).status).toBe(200);
      expect(await rows()).toEqual([]);
    }
  });

  test("is forgotten once it has long expired", async () => {
    const db = new Libsql(databaseFile(service.data));
    onTestFinished(() => db.close());
    const count = () => db.prepare("select * from signatures").all().length;
    await sendWith(service, "GET /v1/stats", signedHeaders("", { age: 290 }));
    const before = count();
    await sendWith(service, "GET /v1/stats", signedHeaders());
    expect(count()).toBe(before + 1);
    // Signatures are kept for 10 minutes, and one may be dated up to 5 minutes ahead.
    db.exec("update signatures set signed_at = signed_at - 901000");
    await sendWith(service, "GET /v1/stats", signedHeaders());
    expect(count()).toBe(1);
  });
});

describe("the client's signature", () => {
  /** The request that a call of the client would make. It never reaches the service. */
  async function intercept(call) {
    let seen;
    const fetch = async (_url, init) => {
      seen = init;
      throw new Error("Intercepted.");
    };
    const client = createClient({ url: service.url, key: keys.signing, fetch, retries: 0 });
    await expect(call(client)).rejects.toThrow("cannot be reached");
    return seen;
  }

  test("is of no use for another method, route or session", async () => {
    const { session, erase, rows } = await filled();
    const read = await intercept((client) => client.read.timeline({ session: "another" }));
    const other = await intercept((client) => client.erase({ session: "another" }));
    const start = await intercept((client) => client.strict.roundStart({ session, round: 1 }));
    const answers = [
      await erase(read.headers),
      await erase(other.headers),
      await sendWith(service, `GET /v1/timeline?session=${session}`, read.headers),
      await sendWith(service, "POST /v1/end-of-turn", start.headers, start.body),
    ];
    for (const { body } of answers) expect(body.detail).toMatch(/names another method or URL/);
    expect(await rows()).toHaveLength(1);
  });

  test("survives a proxy that spells the query differently", async () => {
    const query = { session: "Zoë & co. ~1", limit: 5 };
    const { headers } = await intercept((client) => client.read.timeline(query));
    const request = `GET /v1/timeline?limit=5&session=${encodeURIComponent(query.session)}`;
    expect((await sendWith(service, request, headers)).status).toBe(200);
  });

  test("erases once", async () => {
    const { session, erase, send, rows } = await filled();
    const { headers } = await intercept((client) => client.erase({ session }));
    expect((await erase(headers)).body).toEqual({ erased: true });
    await send("new", ANSWER);
    expect((await erase(headers)).body).toEqual({ erased: false });
    expect(await rows()).toHaveLength(1);
  });
});
