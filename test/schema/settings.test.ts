import { describe, expect, test } from "vitest";
import { readSettings, readWebhooks } from "../../schema/settings.ts";

const KEY = "made-up-key-for-the-settings";
const keysOf = (text) => readSettings({ REPLYONCE_KEYS: text }).keys;

test.each([
  [`{"acme": ["${KEY}"]}`, "full"],
  [`{"acme": [{"key": "${KEY}"}]}`, "full"],
  [`{"acme": [{"key": "${KEY}", "scope": "read"}]}`, "read"],
  [`\ufeff{"acme": [\r\n{"key": " ${KEY} ", "scope": "Read"}]}\r\n`, "read"],
])("%j is a %s key", (text, scope) => {
  expect(keysOf(text)).toEqual({ acme: [{ key: KEY, scope }] });
});

test.each([
  [`{"acme": ["${KEY}",]}`, /trailing comma/],
  [`{acme: [${KEY}]}`, /at character 2\. Look for a missing quote/],
  [`{"acme": [{"key": "${KEY}", "scope": "readonly"}]}`, /acme\.0\.scope: .*"read"/],
  [`{"acme": [{"key": "${KEY}", "scopes": "read"}]}`, /acme\.0: an entry is a key, or/],
  [`{"acme": [{"${KEY}": "read"}]}`, /an entry is a key, or/],
  [`{"acme": ["${KEY}", {"key": "${KEY}", "scope": "read"}]}`, /two scopes/],
  [`{"acme": ["${KEY}"], "globex": [{"key": "${KEY}", "scope": "read"}]}`, /two tenants/],
])("%j is refused by its cause, and the key is not quoted", (text, cause) => {
  expect(() => keysOf(text)).toThrow(cause);
  expect(() => keysOf(text)).not.toThrow(KEY);
});

describe("REPLYONCE_WEBHOOKS", () => {
  const secret = `whsec_${"c2VjcmV0".repeat(4)}`;
  const url = "https://bot.example/events?token=hush";
  const read = (value) =>
    readWebhooks({ REPLYONCE_KEYS: '{"acme": []}', REPLYONCE_WEBHOOKS: JSON.stringify(value) });

  test("asks for every event unless it names some", () => {
    const events = ["outbox.due", "attention.added"];
    expect(read({ acme: { url: ` ${url}`, secret: `${secret}\n` } })).toEqual({
      acme: { url, secret, events },
    });
    expect(read({ acme: { url, secret, events: ["Outbox.Due"] } }).acme.events).toEqual([
      events[0],
    ]);
  });

  test.each([
    [[], "must look like"],
    [{ acme: url }, "acme: a tenant has one"],
    [{ acme: { url, [secret]: 1, secret } }, "acme: a tenant has one"],
    [{ acme: { url } }, "acme.secret: must be whsec_"],
    [{ acme: { url, secret: secret.slice(6) } }, "acme.secret: must be whsec_"],
    [{ acme: { url: "bot.example/hush", secret } }, "acme.url: must be an https://"],
    [{ acme: { url: "https://me:hush@bot.example", secret } }, "no user name or password"],
    [{ acme: { url, secret, events: ["outbox"] } }, "outbox.due"],
    [{ acne: { url, secret } }, '"acne" is not among the tenants, ["acme"]'],
  ])("names a mistake, and quotes no secret (%#)", (value, fault) => {
    expect(() => read(value)).toThrow(fault);
    expect(() => read(value)).not.toThrow(/hush|c2VjcmV0/);
  });
});
