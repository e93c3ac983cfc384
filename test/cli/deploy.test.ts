import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { secretsOf } from "../../src/cli/deploy/secrets.ts";
import { serveDatabase } from "../../src/dev/database.ts";
import { migrate } from "../../src/local/migrate.ts";
import { copyCheckout, launch } from "../support/command.ts";
import { keys, REPLYONCE_KEYS, scratchFolder } from "../support/service.ts";

const variables = {
  REPLYONCE_KEYS,
  LIBSQL_URL: "libsql://replyonce.invalid",
  LIBSQL_AUTH_TOKEN: "made-up-database-token",
};

const pushingTo = (url) => ({
  REPLYONCE_WEBHOOKS: JSON.stringify({ acme: { url, secret: keys.signing } }),
});

describe("the settings of a deploy", () => {
  test("spell out what is unset, so that no old secret lives on", () => {
    const unset = {
      REPLYONCE_JUDGE: "off",
      REPLYONCE_POLICY: "{}",
      REPLYONCE_RETENTION_DAYS: "off",
      REPLYONCE_WEBHOOKS: "{}",
    };
    expect(secretsOf(variables)).toEqual({ ...variables, ...unset });
  });

  test.each([
    [{ REPLYONCE_KEYS: undefined, LIBSQL_URL: undefined }, "Set REPLYONCE_KEYS, LIBSQL_URL in"],
    [{ REPLYONCE_KEYS: '{"acme": []}' }, "holds no key"],
    [{ REPLYONCE_KEYS: JSON.stringify({ acme: ["k".repeat(5_200)] }) }, "limit of 5 KB"],
    [{ REPLYONCE_POLICY: "nudge" }, "REPLYONCE_POLICY is not valid"],
    [{ REPLYONCE_RETENTION_DAYS: "-1" }, "REPLYONCE_RETENTION_DAYS is not valid"],
    [pushingTo("http://bot.invalid"), "acme.url: a deployment needs a public https:// URL"],
    [pushingTo("https://localhost:3000"), "acme.url: a deployment needs a public https:// URL"],
    [{ REPLYONCE_JUDGE: '{"url": "https://model.invalid/v1"}' }, "REPLYONCE_JUDGE is not valid"],
    [{ REPLYONCE_JUDGE: '{"url": "http://127.0.0.1/v1", "model": "m"}' }, "public https:// URL"],
    [{ LIBSQL_URL: "replyonce.invalid" }, "needs a libsql:// or https:// URL"],
    [{ LIBSQL_URL: "http://replyonce.invalid" }, "with TLS"],
    [{ LIBSQL_URL: "libsql://replyonce.invalid:8080?tls=0" }, "with TLS"],
    [{ LIBSQL_URL: "libsql://LocalHost:8080" }, "Cloudflare cannot reach"],
    [{ LIBSQL_URL: "https://127.0.0.1:8080" }, "Cloudflare cannot reach"],
  ])("are refused (%#)", (change, fault) => {
    expect(() => secretsOf({ ...variables, ...change })).toThrow(fault);
  });
});

describe("wrangler, against a stand-in for Cloudflare's API", { timeout: 120_000 }, async () => {
  const cwd = copyCheckout(scratchFolder());
  const TMPDIR = join(cwd, "tmp");
  mkdirSync(TMPDIR);
  const script = "/accounts/made-up/workers/scripts/replyonce";
  let requests = [];
  let refusesUpload = false;

  const api = createServer(async (request, response) => {
    const body = new Response(await buffer(request), { headers: request.headers });
    const call = `${request.method} ${request.url.split("?")[0]}`;
    requests.push({ call, body });
    const success = !(refusesUpload && call === `PUT ${script}`);
    const service = { default_environment: { script: {} }, subdomain: "made-up", enabled: true };
    const result = call.endsWith("/workers/scripts") ? [] : { ...service, deployments: [] };
    const errors = success ? [] : [{ code: 10021, message: "Refused by the test." }];
    response.writeHead(success ? 200 : 400).end(JSON.stringify({ success, errors, result }));
  });
  await once(api.listen(0, "127.0.0.1"), "listening");
  const env = {
    HOME: cwd,
    TMPDIR,
    CLOUDFLARE_API_BASE_URL: `http://127.0.0.1:${api.address().port}`,
    CLOUDFLARE_API_TOKEN: "made-up-cloudflare-token",
    CLOUDFLARE_ACCOUNT_ID: "made-up",
  };
  beforeEach(() => {
    requests = [];
  });
  afterAll(() => {
    api.close().closeAllConnections();
    rmSync(cwd, { recursive: true });
  });

  test.each([[["--", "--dry-run"]], [["--dry-run"]]])(
    "npm run deploy %j only builds",
    async (args) => {
      const options = { cwd, env: { ...env, ...variables } };
      const { code, stdout, stderr } = await launch("npm", ["run", "deploy", ...args], options)
        .finished;
      expect([code, requests]).toEqual([0, []]);
      expect(stdout).toMatch(/4 for acme, 1 for globex.*Total Upload.*This was a dry run/s);
      expect(stdout + stderr).not.toContain(keys.bearer);
      expect(stdout + stderr).not.toContain(variables.LIBSQL_AUTH_TOKEN);
    },
  );

  /** The steps after the settings' check, which would refuse a database on loopback. */
  async function deploy(name) {
    const database = await serveDatabase(join(cwd, name));
    onTestFinished(() => database.close());
    const secrets = { ...secretsOf(variables), ...database.variables };
    const steps = `const { deploy } = await import("./src/cli/deploy/steps.ts");
      await deploy(JSON.parse(process.env.SECRETS), {});`;
    const args = ["--import", "tsx", "--input-type=module", "-e", steps];
    const options = { cwd, env: { ...env, SECRETS: JSON.stringify(secrets) } };
    const ended = await launch(process.execPath, args, options).finished;
    expect(ended.stdout + ended.stderr).not.toContain(keys.bearer);
    expect(readdirSync(TMPDIR).filter((file) => file.startsWith("replyonce"))).toEqual([]);
    return { ...ended, secrets };
  }

  test("a deploy migrates, then uploads the code with its secrets and its cron", async () => {
    const { code, stderr, secrets } = await deploy("deployed.db");
    expect(code, stderr).toBe(0);
    expect(await migrate(secrets)).toBe(0);

    const bodyOf = (wanted) => requests.find(({ call }) => call === wanted).body;
    const upload = await bodyOf(`PUT ${script}`).formData();
    const { bindings, main_module } = JSON.parse(upload.get("metadata"));
    const uploaded = bindings.filter(({ type }) => type === "secret_text");
    expect(Object.fromEntries(uploaded.map(({ name, text }) => [name, text]))).toEqual(secrets);
    expect(await upload.get(main_module).text()).toContain("SessionObject");
    expect(await bodyOf(`PUT ${script}/schedules`).json()).toEqual([
      { cron: "* * * * *" },
      { cron: "*/15 * * * *" },
    ]);
  });

  test("a refused upload is a failure that says how things stand", async () => {
    refusesUpload = true;
    const { code, stderr } = await deploy("refused.db");
    expect([code, stderr]).toEqual([1, expect.stringContaining("The database is migrated, but")]);
  });
});
