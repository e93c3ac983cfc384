import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { migrate } from "../../local/migrate.ts";
import { packagePath } from "../../local/paths.ts";
import { printLines, table } from "../terminal.ts";
import { describe, type Secrets } from "./secrets.ts";

/** No telemetry, and no check for updates, which the banner would make. */
const QUIET = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

/** Runs `wrangler deploy`, and says whether it went well. */
async function wranglerDeploy(args: string[]): Promise<boolean> {
  // Run wrangler's script directly. Its launcher in bin/ exits with 0 if a signal ends the real
  // process.
  const script = packagePath("node_modules/wrangler/wrangler-dist/cli.js");
  const child = spawn(process.execPath, [script, "deploy", ...args], {
    cwd: packagePath(""),
    env: { ...process.env, ...QUIET },
    stdio: "inherit",
  });
  // Pass signals on instead of exiting, so that this process can still delete the secrets' file.
  const stop = (): boolean => child.kill();
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) process.on(signal, stop);
  const [code] = await once(child, "exit");
  for (const signal of signals) process.off(signal, stop);
  return code === 0 && !child.killed;
}

/**
 * Uploads the code and its secrets as one version. The secrets go in a file, because other users of
 * the machine can read a command line.
 */
async function upload(secrets: Secrets): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), "replyonce-deploy-"));
  try {
    const file = join(folder, "secrets.json");
    writeFileSync(file, JSON.stringify(secrets), { mode: 0o600 });
    return await wranglerDeploy(["--secrets-file", file]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function deploy(secrets: Secrets, { dryRun }: { dryRun?: boolean }): Promise<void> {
  printLines([...table(describe(secrets)), ""]);
  if (!(await wranglerDeploy(["--dry-run"]))) {
    throw new Error("The Worker was not built. Nothing has changed.");
  }
  if (dryRun) return printLines(["This was a dry run: nothing was migrated or deployed."]);

  // Migrate before uploading. A Worker can use a database that is newer than it, but not an older
  // one.
  printLines(["Migrating. The Worker that is deployed keeps running meanwhile."]);
  printLines([`Migrations applied: ${await migrate(secrets)}.`]);
  if (!(await upload(secrets))) {
    throw new Error("The database is migrated, but wrangler did not finish. It is safe to repeat.");
  }
  printLines(["Deployed. Check it with: replyonce doctor --url <the URL above>"]);
}
