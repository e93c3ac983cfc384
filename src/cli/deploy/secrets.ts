import { BlockList, isIPv4 } from "node:net";
import {
  readJudge,
  readRetentionDays,
  readSettings,
  readWebhooks,
  SettingError,
  type Variables,
} from "../../../schema/settings.ts";

export type Secrets = Required<Variables>;

/** Cloudflare's limit on one variable is 5 KB. */
const SECRET_BYTES = 5_000;

const unreachable = new BlockList();
unreachable.addSubnet("0.0.0.0", 8);
unreachable.addSubnet("10.0.0.0", 8);
unreachable.addSubnet("127.0.0.0", 8);
unreachable.addSubnet("172.16.0.0", 12);
unreachable.addSubnet("192.168.0.0", 16);

function isPrivate({ hostname }: URL): boolean {
  const host = hostname.toLowerCase();
  return ["localhost", "[::1]"].includes(host) || (isIPv4(host) && unreachable.check(host));
}

function checkPublic(variable: string, field: string, url: string): void {
  const parsed = new URL(url);
  if (parsed.protocol !== "https:" || isPrivate(parsed)) {
    throw new SettingError(variable, `${field}: a deployment needs a public https:// URL`);
  }
}

function checkUrl(written: string): void {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  const isEncrypted = url?.protocol === "https:" || url?.protocol === "libsql:";
  if (!url?.hostname || !isEncrypted || url.searchParams.get("tls") === "0") {
    throw new SettingError(
      "LIBSQL_URL",
      "a deployment needs a libsql:// or https:// URL, with TLS",
    );
  }
  // Such a database could be migrated from here, and the Worker would then answer only 503.
  if (isPrivate(url)) {
    throw new SettingError("LIBSQL_URL", "Cloudflare cannot reach a local or private address");
  }
}

/**
 * Checks every setting, and returns them as secrets. An unset one gets its default explicitly,
 * because Cloudflare keeps the old value of a secret that a deploy leaves out. Retention, once on,
 * would otherwise go on erasing.
 */
export function secretsOf(variables: Variables): Secrets {
  const { REPLYONCE_KEYS, LIBSQL_URL, LIBSQL_AUTH_TOKEN } = variables;
  if (!REPLYONCE_KEYS || !LIBSQL_URL || !LIBSQL_AUTH_TOKEN) {
    const needed = Object.entries({ REPLYONCE_KEYS, LIBSQL_URL, LIBSQL_AUTH_TOKEN });
    const missing = needed.filter(([, value]) => !value).map(([name]) => name);
    throw new Error(`Set ${missing.join(", ")} in the environment. See docs/operating.md.`);
  }
  checkUrl(LIBSQL_URL);
  if (Object.values(readSettings(variables).keys).flat().length === 0) {
    throw new SettingError("REPLYONCE_KEYS", "it holds no key, so every call would be refused");
  }
  for (const [tenant, { url }] of Object.entries(readWebhooks(variables))) {
    checkPublic("REPLYONCE_WEBHOOKS", `${tenant}.url`, url);
  }
  const judge = readJudge(variables);
  if (judge) checkPublic("REPLYONCE_JUDGE", "url", judge.url);
  const secrets = {
    REPLYONCE_JUDGE: variables.REPLYONCE_JUDGE ?? "off",
    REPLYONCE_KEYS,
    REPLYONCE_POLICY: variables.REPLYONCE_POLICY ?? "{}",
    REPLYONCE_RETENTION_DAYS: `${readRetentionDays(variables) ?? "off"}`,
    REPLYONCE_WEBHOOKS: variables.REPLYONCE_WEBHOOKS ?? "{}",
    LIBSQL_URL,
    LIBSQL_AUTH_TOKEN,
  };
  for (const [name, value] of Object.entries(secrets)) {
    if (Buffer.byteLength(value) > SECRET_BYTES) {
      throw new SettingError(name, "it is over Cloudflare's limit of 5 KB for a secret");
    }
  }
  return secrets;
}

/** What is about to be deployed, without a key or a token. */
export function describe(secrets: Secrets): string[][] {
  const tenants = Object.entries(readSettings(secrets).keys);
  const days = readRetentionDays(secrets);
  const judge = readJudge(secrets);
  const receivers = Object.entries(readWebhooks(secrets)).map(
    ([tenant, { url }]) => `${new URL(url).host} for ${tenant}`,
  );
  return [
    ["Database", new URL(secrets.LIBSQL_URL).host],
    ["Keys", tenants.map(([tenant, keys]) => `${keys.length} for ${tenant}`).join(", ")],
    ["Policy", JSON.stringify(JSON.parse(secrets.REPLYONCE_POLICY))],
    ["Retention", days === undefined ? "off" : `${days} days`],
    ["Pushed events", receivers.join(", ") || "off"],
    ["Judge", judge ? `${judge.model} at ${new URL(judge.url).host}` : "built-in rules"],
  ];
}
