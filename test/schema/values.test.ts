import { expect, test } from "vitest";
import { route } from "../../schema/message.ts";
import { id, time } from "../../schema/values.ts";

const NOON = Date.UTC(2026, 4, 4, 12);

test.each([
  "2026-05-04T12:00:00Z",
  "2026-05-04t12:00:00.000z",
  "2026-05-04T14:00:00+02:00",
  "2026-05-04 14:00:00+02:00",
  "2026-05-04T14:00:00+0200",
  "2026-05-04 12:00:00",
  "2026-05-04 12:00:00.000",
  "20260504120000",
  "20260504120000.000",
  "202605041200",
  20260504120000,
  `${NOON}`,
  NOON,
  NOON / 1000,
  `${NOON / 1000}.000`,
])("%j is noon", (value) => {
  expect(time.parse(value)).toBe(NOON);
});

test.each([
  "2026-05-04T12:00:00",
  "2026-02-30 12:00:00",
  "04/05/2026",
  "2026-05-04",
  "20260230120000",
  "04052026",
  "27122026120000",
  "260504120000",
  "",
  -1,
  NOON * 1000,
  true,
])("%j is refused, with the forms that are taken", (value) => {
  expect(time.safeParse(value).error?.issues[0].message).toMatch(
    /^must be a time: RFC 3339 with a zone/,
  );
});

test.each([7, "7"])("%j is the id 7", (value) => {
  expect(id.parse(value)).toBe("7");
});

test.each([1.5, 2 ** 53, "", "x".repeat(513), "a\0b", "\ud83d", {}])("%j is no id", (value) => {
  expect(id.safeParse(value).success).toBe(false);
});

test.each([null, "", undefined])("a thread of %j is none", (threadId) => {
  const parsed = route.parse({ channelType: "Slack", platformId: -100, threadId });
  expect(parsed).toEqual({ channelType: "slack", platformId: "-100" });
});
