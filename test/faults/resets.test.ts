// Only Cloudflare resets an object, so the real Worker is given a namespace that throws as it does.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "../../src/local/paths.ts";
import { ANSWER } from "../support/samples.ts";
import { scratchFolder } from "../support/service.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

/** A session named `retryable 2` throws with that flag on its first two tries. */
const contents = `
  import worker from "./dist/worker/index.js";
  export { SessionObject } from "./dist/worker/index.js";
  export default {
    async fetch(request, env) {
      const tries = [];
      const getByName = (key) => ({
        call(address, call) {
          const [flag, failures] = address.name.split(" ");
          if (tries.push(Date.now()) > failures) return env.SESSIONS.getByName(key).call(address, call);
          throw Object.assign(new Error("The object was reset."), { [flag]: true });
        },
      });
      const response = await worker.fetch(request, { ...env, SESSIONS: { getByName } });
      response.headers.set("tries", JSON.stringify(tries));
      return response;
    },
  };`;

const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true }));
const scriptPath = join(folder, "index.js");
await build({
  stdin: { contents, resolveDir: packagePath("") },
  bundle: true,
  format: "esm",
  external: ["cloudflare:*", "node:*"],
  outfile: scriptPath,
});
const service = await serviceForFile({ scriptPath });

test.each([
  ["retryable 2", 200, [50, 100]],
  ["retryable 3", 503, [50, 100]],
  ["overloaded 1", 429, []],
  ["other 1", 503, []],
])("%s gives %i, after pauses of at least %j ms", async (session, status, least) => {
  const { post } = sessionOn(service, { session });
  const answer = await post("end-of-turn", { round: "r", text: ANSWER });
  const tries = JSON.parse(answer.headers.get("tries"));
  expect([answer.status, tries.length]).toEqual([status, least.length + 1]);
  for (const [index, pause] of least.entries()) {
    expect(tries[index + 1] - tries[index]).toBeGreaterThanOrEqual(pause - 1);
  }
});
