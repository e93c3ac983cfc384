import { expect, test } from "vitest";
import { readSettings } from "../../schema/settings.ts";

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
