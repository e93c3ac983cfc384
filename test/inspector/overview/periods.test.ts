import { afterEach, expect, test, vi } from "vitest";
import { bucketsOf, fittingPeriod, PERIODS } from "../../../src/inspector/overview/periods.ts";

const [day, week, month] = PERIODS;
const hoursAt = (...times) => times.map((hour) => ({ hour, counts: { bare: 1 } }));
const bare = (buckets) => buckets.map(({ counts }) => counts.bare ?? 0);

afterEach(() => vi.unstubAllEnvs());

test("days are the viewer's own, also where the clocks go back", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  // 25 October has 25 hours there: from 22:00 UTC the day before until 23:00 UTC.
  const hours = hoursAt(
    ...["2026-10-24T21:00Z", "2026-10-24T22:00Z", "2026-10-25T22:00Z", "2026-10-25T23:00Z"],
  );
  const buckets = bucketsOf(hours, week, Date.parse("2026-10-26T12:00Z"));
  expect(bare(buckets)).toEqual([0, 0, 0, 0, 1, 2, 1]);
});

test("hours begin on the viewer's own, where those are half an hour from UTC's", () => {
  vi.stubEnv("TZ", "Asia/Kolkata");
  const hours = hoursAt("2026-05-01T17:30Z", "2026-05-01T18:30Z");
  const now = Date.parse("2026-05-01T19:10Z");
  expect(bucketsOf(hours, day, now).at(-1).start).toBe(Date.parse("2026-05-01T18:30Z"));
  expect(bare(bucketsOf(hours, week, now)).slice(-2)).toEqual([1, 1]);
});

test("a viewer's slow clock hides no hour", () => {
  const buckets = bucketsOf(hoursAt("2026-05-01T12:00Z"), day, Date.parse("2026-05-01T11:58Z"));
  expect(bare(buckets)).toEqual([...Array(23).fill(0), 1]);
});

test.each([
  [[], day],
  [["2026-05-19T13:00Z"], day],
  [["2026-05-19T12:00Z"], week],
  [["2026-05-01T12:00Z", "2026-05-20T12:00Z"], month],
])("the hours %j open on the shortest period that holds them", (times, period) => {
  expect(fittingPeriod(hoursAt(...times), Date.parse("2026-05-20T12:30Z"))).toBe(period);
});
