import * as z from "zod";
import { defaultPolicy, SIGNING_PREFIX } from "./constants.ts";
import { type EventType, eventTypes } from "./events.ts";
import { jsonFault } from "./json.ts";
import { type JudgeSetting, judgeLimits } from "./judge.ts";
import { type Policy, policyChoices, resolvePolicy } from "./policy.ts";
import { choice, name, withDefault } from "./values.ts";

const variableNames = [
  "REPLYONCE_JUDGE",
  "REPLYONCE_KEYS",
  "REPLYONCE_POLICY",
  "REPLYONCE_RETENTION_DAYS",
  "REPLYONCE_WEBHOOKS",
  "LIBSQL_URL",
  "LIBSQL_AUTH_TOKEN",
] as const;

/** The settings that a deployment gives the Worker, as they are spelt in its environment. */
export type Variables = Partial<Record<(typeof variableNames)[number], string>>;

/** Picks the service's variables out of a whole environment. A blank one counts as unset. */
export function variablesOf(env: Record<string, string | undefined>): Variables {
  const pairs = variableNames.map((variable) => [variable, env[variable]?.trim()]);
  return Object.fromEntries(pairs.filter(([, value]) => value));
}

const scopes = ["full", "read"] as const;
export type KeyScope = (typeof scopes)[number];

export interface ServiceSettings {
  keys: Record<string, { key: string; scope: KeyScope }[]>;
  policy: Policy;
}

/** A setting is wrong. The message never quotes the value, since that may be a key. */
export class SettingError extends Error {
  readonly variable: string;

  constructor(variable: string, fault: string) {
    super(`${variable} is not valid: ${fault}.`);
    this.variable = variable;
  }
}

function isUsable(key: string): boolean {
  if (!key.startsWith(SIGNING_PREFIX)) return /^[!-~]{24,}$/.test(key);
  return z.base64().min(24).safeParse(key.slice(SIGNING_PREFIX.length)).success;
}

const key = z.string().trim().refine(isUsable, {
  error: "a key is 24 or more characters with no spaces, or whsec_ and 24 or more of base64",
});

// Zod's own message would quote an unknown field, and in `{"ro_…": "read"}` that is the key.
const scopedKey = z.strictObject(
  { key, scope: withDefault(choice(scopes), "full") },
  { error: 'an entry is a key, or {"key": "…", "scope": "read"}' },
);

const entry = z.preprocess(
  (given) => (typeof given === "string" ? { key: given } : given),
  scopedKey,
);

/** Whether a key is listed with two meanings. Listing it twice with the same one does no harm. */
function hasClash(meanings: [key: string, meaning: string][]): boolean {
  const lastMeaning = new Map(meanings);
  return meanings.some(([key, meaning]) => lastMeaning.get(key) !== meaning);
}

const keys = z
  .record(name, z.array(entry, { error: "a tenant's keys are a list" }), {
    error: 'must look like {"tenant": ["key"]}',
  })
  .superRefine((tenants, context) => {
    const all = Object.entries(tenants).flatMap(([tenant, own]) =>
      own.map((listed) => ({ tenant, ...listed })),
    );
    if (hasClash(all.map(({ key, tenant }) => [key, tenant]))) {
      context.addIssue("two tenants share a key");
    } else if (hasClash(all.map(({ key, scope }) => [key, scope]))) {
      context.addIssue("a key is listed with two scopes");
    }
  });

function parse<T>(variable: string, value: string | undefined, schema: z.ZodType<T>): T {
  const text = String(value ?? "").trim() || "{}";
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new SettingError(variable, `it must be JSON, but ${jsonFault(text, error)}`);
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => [path.join("."), message]);
  const lines = faults.map((parts) => parts.filter(Boolean).join(": "));
  throw new SettingError(variable, lines.join("; "));
}

export function readSettings(variables: Variables): ServiceSettings {
  const choices = parse("REPLYONCE_POLICY", variables.REPLYONCE_POLICY, policyChoices);
  return {
    keys: parse("REPLYONCE_KEYS", variables.REPLYONCE_KEYS, keys),
    policy: resolvePolicy(defaultPolicy, choices),
  };
}

/**
 * Returns undefined if retention is off. It is not part of `readSettings`, so that a mistake in
 * this setting cannot stop the hooks.
 */
export function readRetentionDays(variables: Variables): number | undefined {
  // Under `[vars]` in wrangler.toml it may be written as a number.
  const days = String(variables.REPLYONCE_RETENTION_DAYS ?? "").trim();
  if (/^(off)?$/i.test(days)) return undefined;
  if (/^\d+$/.test(days) && Number(days) > 0) return Number(days);
  const fault = 'it must be a whole number of days, from 1, or "off"';
  throw new SettingError("REPLYONCE_RETENTION_DAYS", fault);
}

export interface Webhook {
  url: string;
  secret: string;
  events: EventType[];
}

/** `fetch` refuses a URL that has a user name or a password. */
function isFetchable(written: string): boolean {
  if (!URL.canParse(written)) return false;
  const { protocol, username, password } = new URL(written);
  return /^https?:$/.test(protocol) && !username && !password;
}

const URL_FORM = "must be an https:// or http:// URL, with no user name or password";
const fetchableUrl = z.string({ error: URL_FORM }).trim().refine(isFetchable, { error: URL_FORM });
const SECRET_FORM = "must be whsec_ and 24 or more of base64, as `replyonce keys --signing` makes";

const webhook = z.strictObject(
  {
    url: fetchableUrl,
    secret: z
      .string({ error: SECRET_FORM })
      .trim()
      .refine((given) => given.startsWith(SIGNING_PREFIX) && isUsable(given), {
        error: SECRET_FORM,
      }),
    events: withDefault(z.array(choice(eventTypes)), [...eventTypes]),
  },
  { error: 'a tenant has one {"url": "…", "secret": "whsec_…"}, and perhaps "events"' },
);

const webhooks = z.record(name, webhook, {
  error: 'must look like {"tenant": {"url": "…", "secret": "whsec_…"}}',
});

/**
 * Returns each tenant's receiver. It is not part of `readSettings`, so that a mistake in this
 * setting cannot stop the hooks.
 */
export function readWebhooks(variables: Variables): Record<string, Webhook> {
  const byTenant = parse("REPLYONCE_WEBHOOKS", variables.REPLYONCE_WEBHOOKS, webhooks);
  const tenants = Object.keys(readSettings(variables).keys);
  // A misspelt tenant would get no events, and nobody would be told.
  const stranger = Object.keys(byTenant).find((tenant) => !tenants.includes(tenant));
  if (stranger === undefined) return byTenant;
  const fault = `${JSON.stringify(stranger)} is not among the tenants, ${JSON.stringify(tenants)}`;
  throw new SettingError("REPLYONCE_WEBHOOKS", fault);
}

const MODEL_FORM = "must be the model's name";
const KEY_FORM = "must be a key with no spaces, or be left out";
const TIMEOUT_FORM = `must be from 1 to ${judgeLimits.maxTimeoutMs} milliseconds, since hosts wait only 5 seconds for the service`;

const judge = z.strictObject(
  {
    url: fetchableUrl,
    model: z.string({ error: MODEL_FORM }).trim().min(1),
    key: withDefault(
      z
        .string({ error: KEY_FORM })
        .trim()
        .regex(/^[!-~]*$/),
      "",
    ),
    timeoutMs: withDefault(
      z.coerce.number({ error: TIMEOUT_FORM }).min(1).max(judgeLimits.maxTimeoutMs),
      judgeLimits.defaultTimeoutMs,
    ),
  },
  {
    error:
      'must look like {"url": "https://…/v1", "model": "…"}, and perhaps "key" and "timeoutMs"',
  },
);

/**
 * Returns undefined if no model is set. It is not part of `readSettings`, so that a mistake in this
 * setting cannot stop the hooks.
 */
export function readJudge({ REPLYONCE_JUDGE }: Variables): Required<JudgeSetting> | undefined {
  if (/^(off)?$/i.test(String(REPLYONCE_JUDGE ?? "").trim())) return undefined;
  return parse("REPLYONCE_JUDGE", REPLYONCE_JUDGE, judge);
}
