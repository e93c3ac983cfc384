import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { installPackage, nodeOfAtLeast, packageFolder } from "../install.ts";

export const VERSION = "2026.9.6";
const node = () => nodeOfAtLeast(24, 16);

export function installOpenClaw(): void {
  installPackage("openclaw", VERSION, node());
}

/** The `openclaw` command, with `home` as all that it knows of this machine. */
export function openClawIn(home: string, config: object) {
  const stateFolder = join(home, ".openclaw");
  mkdirSync(stateFolder);
  const logging = { file: join(home, "openclaw.log") };
  const configFile = join(stateFolder, "openclaw.json");
  writeFileSync(configFile, JSON.stringify({ ...config, logging }));
  const entry = join(packageFolder("openclaw", VERSION), "openclaw.mjs");
  const env = {
    PATH: `${dirname(node())}:/usr/bin:/bin`,
    HOME: home,
    TMPDIR: home,
    OPENCLAW_STATE_DIR: stateFolder,
    CI: "1",
    DO_NOT_TRACK: "1",
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_DISABLE_BONJOUR: "1",
    OPENCLAW_NO_RESPAWN: "1",
  };

  async function run(...args: string[]): Promise<string> {
    const options = { env, cwd: home, timeout: 300_000 };
    return (await promisify(execFile)(node(), [entry, ...args], options)).stdout;
  }

  /** Edits the file, since `openclaw config set` can take longer than the plugin's wait. */
  function configurePlugin(changes: object): void {
    const current = JSON.parse(readFileSync(configFile, "utf8"));
    const entry = current.plugins.entries.replyonce;
    entry.config = { ...entry.config, ...changes };
    writeFileSync(configFile, JSON.stringify(current));
  }

  function startGateway() {
    const logFile = join(home, "gateway.log");
    const output = openSync(logFile, "a");
    const child = spawn(node(), [entry, "gateway", "run"], {
      env,
      cwd: home,
      stdio: ["ignore", output, output],
    });
    // A crash of the run must not leave a gateway behind.
    process.once("exit", () => child.kill());
    const exited = once(child, "exit");
    return {
      log(): string {
        if (child.exitCode !== null) throw new Error(`The gateway has exited: see ${logFile}`);
        return readFileSync(logFile, "utf8");
      },
      async stop(): Promise<void> {
        child.kill();
        const impatience = setTimeout(() => child.kill("SIGKILL"), 20_000);
        await exited;
        clearTimeout(impatience);
      },
    };
  }

  return { run, stateFolder, configurePlugin, startGateway };
}
