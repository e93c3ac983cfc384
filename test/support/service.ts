import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { startLocalService } from "../../src/dev/service.ts";

/** Made up. `other` is the tenant globex's, and the rest are the tenant acme's. */
export const keys = {
  bearer: "test-bearer-key-for-acme-0001",
  signing: `whsec_${Buffer.from("test-signing-key-for-acme").toString("base64")}`,
  read: "test-read-key-for-acme-00001",
  readSigning: `whsec_${Buffer.from("test-read-signing-key-for-acme").toString("base64")}`,
  other: "test-bearer-key-for-globex-01",
};

export const REPLYONCE_KEYS = JSON.stringify({
  acme: [
    keys.bearer,
    keys.signing,
    { key: keys.read, scope: "read" },
    { key: keys.readSigning, scope: "read" },
  ],
  globex: [keys.other],
});

export function scratchFolder() {
  return mkdtempSync(join(tmpdir(), "replyonce-"));
}

/** Calls on a running service, as acme unless another key is given. */
export function callsTo(url) {
  async function request(method, path, { body = undefined, key = keys.bearer } = {}) {
    const response = await fetch(`${url}${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  function answerOf({ status, body }) {
    if (status !== 200) throw new Error(`${status} ${JSON.stringify(body)}`);
    return body;
  }

  const post = (hook, body, key = keys.bearer) => request("POST", `/v1/${hook}`, { body, key });

  return {
    url,
    keys,
    request,
    /** A hook's status, headers and body. */
    post,
    /** A hook's answer. It throws on a refusal. */
    hook: async (hook, body, key = keys.bearer) => answerOf(await post(hook, body, key)),
    /** A read route's answer. It throws on a refusal. */
    read: async (route, query = {}, key = keys.bearer) =>
      answerOf(await request("GET", `/v1/${route}?${new URLSearchParams(query)}`, { key })),
  };
}

/** The built Worker on workerd, over a real libSQL file. `npm run build` must have run. */
export async function startService({ variables = {}, port = 0, data = "", ...more } = {}) {
  const folder = data || scratchFolder();
  let logged = "";
  const log = new Writable({
    write(chunk, _encoding, done) {
      logged += chunk;
      done();
    },
  });
  const service = await startLocalService({
    port,
    data: folder,
    log,
    ...more,
    variables: { REPLYONCE_KEYS, ...variables },
  });

  return {
    ...callsTo(service.url),
    data: folder,
    miniflare: service.miniflare,
    logged: () => logged,
    async stop() {
      await service.stop();
      if (!data) rmSync(folder, { recursive: true, force: true });
    },
  };
}
