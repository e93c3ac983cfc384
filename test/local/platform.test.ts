import { rmSync } from "node:fs";
import Libsql from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { crons } from "../../schema/jobs.ts";
import { platform } from "../../src/dev/worker.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { packagePath } from "../../src/local/paths.ts";
import { launch } from "../support/command.ts";
import { scratchFolder, startService } from "../support/service.ts";

test("wrangler.toml deploys the Worker that runs locally", async () => {
  // In a process of its own, since wrangler keeps logs in the home folder.
  const HOME = scratchFolder();
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  const script = 'JSON.stringify(require("wrangler").unstable_readConfig({}))';
  const options = { cwd: packagePath(""), env: { HOME, WRANGLER_SEND_METRICS: "false" } };
  const { stdout, stderr } = await launch(process.execPath, ["-p", script], options).finished;
  expect(stderr).toBe("");

  const objects = Object.entries(platform.durableObjects);
  expect(JSON.parse(stdout)).toMatchObject({
    main: packagePath(platform.script),
    no_bundle: true,
    compatibility_date: platform.compatibilityDate,
    compatibility_flags: platform.compatibilityFlags,
    durable_objects: { bindings: objects.map(([name, class_name]) => ({ name, class_name })) },
    migrations: [{ new_sqlite_classes: Object.values(platform.durableObjects) }],
    triggers: { crons: Object.values(crons) },
    send_metrics: false,
  });
});

test("a Worker answers 503 and says so while its database is behind, but not ahead", async () => {
  const service = await startService();
  const db = new Libsql(databaseFile(service.data));
  onTestFinished(async () => {
    db.close();
    await service.stop();
  });
  const callAll = () =>
    Promise.all([
      service.request("GET", "/health"),
      service.request("GET", "/v1/sessions"),
      service.post("round-start", { session: "s", round: "1" }),
    ]);

  db.exec("update __drizzle_migrations set created_at = created_at - 1");
  for (const { status, headers, body } of await callAll()) {
    expect([status, body.code]).toEqual([503, "storage-unavailable"]);
    expect(body.detail).toMatch(/behind this version's migrations.*replyonce migrate/);
    expect(headers.get("retry-after")).toBe("1");
  }
  db.exec("update __drizzle_migrations set created_at = created_at + 2");
  expect((await callAll()).map(({ status }) => status)).toEqual([200, 200, 200]);
});
