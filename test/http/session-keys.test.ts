import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { ANSWER, CHAT } from "../support/samples.ts";
import { keys, scratchFolder, startService } from "../support/service.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

const clientOf = (key, { url } = service) => createClient({ url, key });
const keyFor = async (session, maker = keys.bearer, on = service) =>
  (await clientOf(maker, on).sessionKey({ session, expiresInSeconds: 600 })).key;
const readWith = (key, on = service) => on.request("GET", "/v1/messages?session=s", { key });

test.each([7, "Zoë's chat / v1.2 & more", "鍵".repeat(512)])(
  "a session key (%#) writes to its maker's tenant",
  async (session) => {
    await sessionOn(service, { session, key: await keyFor(session, keys.other) }).send("m", ANSWER);
    expect(await sessionOn(service, { session, key: keys.other }).rows()).toHaveLength(1);
    expect(await sessionOn(service, { session }).rows()).toEqual([]);
  },
);

test("it expires, and the refusal says when", async () => {
  const made = await service.hook("session-keys", { session: "s", expiresInSeconds: 0.2 });
  await expect
    .poll(async () => (await readWith(made.key)).body, { timeout: 10_000 })
    .toMatchObject({ status: 401, detail: `This session key expired at ${made.expiresAt}.` });
});

test.each([undefined, 0, -1, 367 * 86_400])("a life of %s seconds is refused", async (life) => {
  const { body } = await service.post("session-keys", { session: "s", expiresInSeconds: life });
  expect(body.errors).toMatchObject([{ pointer: "/expiresInSeconds" }]);
});

test("the halves of two keys do not make a third", async () => {
  const [claims] = (await keyFor("s")).split(".");
  const [, seal] = (await keyFor("mine")).split(".");
  for (const key of [`${claims}.${seal}`, `${claims}.`, claims]) {
    expect((await readWith(key)).status).toBe(401);
  }
});

test("it outlives a restart, and dies when its maker is removed, narrowed or moved", async () => {
  const data = scratchFolder();
  onTestFinished(() => rmSync(data, { recursive: true }));
  async function runWith(tenants, work) {
    const variables = { REPLYONCE_KEYS: JSON.stringify(tenants) };
    const running = await startService({ data, variables });
    return work(running).finally(running.stop);
  }
  const [removed, narrowed, moved] = [1, 2, 3].map((n) => `test-key-that-makes-keys-${n}`);
  const makers = [keys.bearer, keys.signing, removed, narrowed, moved];
  const made = await runWith({ acme: makers }, (on) =>
    Promise.all(makers.map((maker) => keyFor("s", maker, on))),
  );
  const later = { acme: [keys.signing, keys.bearer, { key: narrowed, scope: "read" }], b: [moved] };
  const answers = await runWith(later, (on) => Promise.all(made.map((key) => readWith(key, on))));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 401, 401, 401]);
});

test("a client whose key is too narrow warns, does not retry, and still delivers", async () => {
  const warnings = [];
  let requests = 0;
  const client = createClient({
    url: service.url,
    key: await keyFor("mine"),
    onWarning: ({ code }) => warnings.push(code),
    fetch(...request) {
      requests += 1;
      return fetch(...request);
    },
  });
  const ended = await client.endOfTurn({ session: "s", round: 1, origin: CHAT, text: ANSWER });
  expect(ended).toMatchObject({ degraded: true, deliveries: [{ text: ANSWER }] });
  expect([requests, warnings]).toEqual([1, ["forbidden"]]);
});
