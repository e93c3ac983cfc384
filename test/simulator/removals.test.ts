import { expect, test } from "vitest";
import { bundle, firstCatch, removals } from "./removals.ts";
import { failureReport } from "./report.ts";
import { openStorage } from "./world/storage.ts";

const storage = await openStorage();
const intact = await bundle();

test.for(Object.entries(removals))(
  "a seed that passes with the %s fails without it",
  { timeout: 120_000 },
  async ([, removal]) => {
    const run = await firstCatch(removal, storage, 600);
    if (!run) expect.unreachable("No seed caught it.");
    expect(failureReport(run)).toContain(`Seed ${run.seed} fails`);
    expect((await intact(run.seed, storage, run.only)).failure).toBeUndefined();
  },
);

test("a patch that no longer applies is an error", async () => {
  const patch = { file: "src/session/session.ts", find: "no such code", put: "" };
  await expect(bundle(patch)).rejects.toThrow("no longer applies");
});
