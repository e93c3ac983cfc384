// Retention can erase a record that a newer one names. No rule may fail on what is left.
import { expect, test } from "vitest";
import { ANSWER, CHAT, FINDINGS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { converse, DAY, inProcess, moment, PERIOD } from "./support.ts";

/** Makes every kind of call about every record that the session ever had. */
async function revisit(on, entries) {
  const policy = { fallback: "findings" };
  const calls = entries.flatMap(({ type, id, run, releaseId, round }, n) => {
    const byType = {
      message: [
        ["receipts", { id, state: "failed" }],
        ["messages", { id: `edit${n}`, to: CHAT, text: ANSWER, operation: "edit", edits: id }],
        ["dismiss", { id }],
      ],
      withheld: [["release", { id, to: CHAT }]],
      completion: [
        ["end-of-turn", { round: `tell${n}`, origin: CHAT, announces: [run], policy }],
        ["release", { id: releaseId ?? "none", to: CHAT }],
      ],
      run: [
        ["completion-announce", { run: id, completion: "late", findings: FINDINGS }],
        ["cancel", { runs: [id] }],
      ],
      ending: [["end-of-turn", { round, attempt: 3, origin: CHAT, text: ANSWER }]],
    };
    return [...(byType[type] ?? []), ...(n % 8 ? [] : [["outbox", { olderThanSeconds: 0 }]])];
  });
  const faults = [];
  for (const [hook, body] of calls) {
    if ((await on.post(hook, body)).status >= 500) faults.push([hook, body]);
  }
  return faults;
}

test.each([
  [8, 7],
  [15, 7],
  [19, 7],
  [Infinity, 0],
])("calls go on when what came before call %d is the period and %d days old", async (cut, days) => {
  const service = await inProcess();
  const on = sessionOn(service);
  let calls = 0;
  let cutAt: number | undefined;
  async function hook(name, body) {
    if (calls++ === cut) cutAt = await moment();
    return on.hook(name, body);
  }
  await converse({ hook }, CHAT, "zanzibar", "a");
  const timeline = async () => (await on.read("timeline", { limit: 1000 })).entries;
  const before = await timeline();
  await service.sweepAt((cutAt ?? (await moment())) + PERIOD + days * DAY);
  const left = (await timeline()).length;
  expect([left > 0, left < before.length]).toEqual([true, true]);

  expect(await revisit(on, before)).toEqual([]);
  expect((await timeline()).length).toBeGreaterThan(left);
});
