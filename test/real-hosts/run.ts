import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startService } from "../support/service.ts";
import { type Case, casesFor, missesOf } from "./cases.ts";
import type { Host, Mode, RunningHost } from "./host.ts";
import type { Result } from "./table.ts";

async function serviceFor(mode: Mode) {
  if (mode === "without") return undefined;
  const { url, keys, read, stop } = await startService();
  // One case stops the service, and so does the end of the column.
  let stopped: Promise<void> | undefined;
  return { url, key: keys.bearer, read, stop: () => (stopped ??= stop()) };
}

/** A host that never called the service would also behave as before. */
function checkObserved(counts: Record<string, number>): void {
  console.log(`Recorded in observe mode: ${JSON.stringify(counts)}`);
  const missing = ["already-delivered", "duplicate"].find((reason) => !counts[reason]);
  if (missing) throw new Error(`Observe mode recorded no decision "${missing}"`);
}

async function play(running: RunningHost, testCase: Case, mode: Mode, earlier: Result[]) {
  const baseline = earlier.find((it) => it.testCase === testCase && it.mode === "without");
  try {
    const outcome = await running.play(testCase);
    return {
      testCase,
      mode,
      outcome,
      misses: missesOf(testCase, mode, outcome, baseline?.outcome),
    };
  } catch (error) {
    return { testCase, mode, misses: [String(error)] };
  }
}

/** One column of the table: one service and one start of the host, for all its cases or `only` some. */
export async function runColumn(
  host: Host,
  mode: Mode,
  earlier: Result[],
  only?: string[],
): Promise<Result[]> {
  const scratch = mkdtempSync(join(tmpdir(), `replyonce-${host.name}-${mode}-`));
  const service = host.runsOwnService ? undefined : await serviceFor(mode);
  const results: Result[] = [];
  let running: RunningHost | undefined;
  try {
    running = await host.start({ mode, scratch, service });
    for (const testCase of casesFor(host, mode)) {
      if (only && !only.includes(testCase.id)) continue;
      const result = await play(running, testCase, mode, earlier);
      console.log(`${host.name}, ${mode}, ${testCase.id}: ${result.misses.join("; ") || "ok"}`);
      results.push(result);
    }
    if (mode === "observe" && !only) {
      checkObserved((await running.counts?.()) ?? (await service?.read("stats"))?.counts);
    }
  } finally {
    await Promise.all([running?.stop(), service?.stop()]);
  }
  if (results.some(({ misses }) => misses.length > 0)) console.log(`Its files are in ${scratch}`);
  else rmSync(scratch, { recursive: true });
  return results;
}
