import fc from "fast-check";
import { expect, test } from "vitest";
import { sharesWindow } from "../../src/judge/window.ts";

const TEXT = "Seventeen parcels left the depot before noon, and two returned undelivered.";

test.each([
  ["60 characters", `(${TEXT.slice(0, 60)})`, true],
  ["59 characters", `(${TEXT.slice(0, 59)})`, false],
  ["other case and spacing", TEXT.toUpperCase().replaceAll(" ", "\r\n\t"), true],
  ["nothing", "", false],
])("%s", (_, other, shares) => {
  expect(sharesWindow(TEXT, other)).toBe(shares);
  expect(sharesWindow(other, TEXT)).toBe(shares);
});

test("it agrees with comparing every pair of positions", () => {
  const plain = (text) => text.toLowerCase().split(/\s+/).filter(Boolean).join(" ");
  const naive = (a, b) => {
    for (let i = 0; i < a.length; i++) {
      for (let j = 0; j < b.length; j++) {
        let run = 0;
        while (i + run < a.length && a[i + run] === b[j + run]) run++;
        if (run >= 60) return true;
      }
    }
    return false;
  };
  const unit = fc.constantFrom("a", "A", "b", "é", "雨", " ", "\n");
  const edge = fc.string({ unit });
  const middle = fc.string({ unit, minLength: 55, maxLength: 75, size: "max" });
  const outcomes = new Set();
  fc.assert(
    fc.property(edge, edge, middle, edge, edge, (a1, a2, shared, b1, b2) => {
      const [a, b] = [a1 + shared + a2, b1 + shared + b2];
      outcomes.add(sharesWindow(a, b));
      expect(sharesWindow(a, b)).toBe(naive(plain(a), plain(b)));
    }),
    { seed: 20260301, numRuns: 300 },
  );
  expect(outcomes.size).toBe(2);
});
