import { expect, test } from "vitest";
import { announceReasons } from "../../schema/announce.ts";
import { receiptStates, withheldReasons } from "../../schema/message.ts";
import { headlines } from "../../src/wording/headlines.ts";
import { explain, explainWithheld } from "../../src/wording/reasons.ts";

test.each([...withheldReasons, ...announceReasons, ...receiptStates.map((s) => `receipt-${s}`)])(
  "%s is explained in a sentence",
  (reason) => expect(explain(reason).why).toMatch(/^[A-Z].+\.$/),
);

test.each(["apology", "bot-loop", "dismissed", "dismissal-undone", "abandoned", "unconfirmed"])(
  "the count %s has a label and a sentence",
  (reason) => expect(explain(reason).why).toMatch(/^[A-Z].+\.$/),
);

test.each(["from-a-newer-version", "constructor"])("the unknown reason %s keeps its name", (name) =>
  expect(explain(name)).toEqual({ label: name, why: "" }),
);

test("a text that is withheld as untold blames the policy, and the decision does not", () => {
  expect(explainWithheld("untold").why).toContain("written for the parent");
  expect(explain("untold").why).not.toContain("policy");
});

test("a headline sums its own reasons, and ordinary sends are in none", () => {
  const counts = {
    duplicate: 1,
    scratchpad: 2,
    bare: 4,
    fallback: 8,
    "already-delivered": 16,
    "already-summarised": 1024,
  };
  const ordinary = {
    reply: 2048,
    message: 32,
    block: 64,
    untold: 128,
    release: 256,
    "round-open": 512,
  };
  expect(headlines({ ...counts, ...ordinary }).map(({ id, count }) => [id, count])).toEqual([
    ["stopped", 3],
    ["caught", 12],
    ["skipped", 1040],
  ]);
});
