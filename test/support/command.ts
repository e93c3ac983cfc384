import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/local/paths.ts";

export const CLI = packagePath("dist/cli/index.js");

/** Node's arguments for the two ways to serve a port. `npm start` runs the first. */
export const SERVERS = {
  "the Worker": [packagePath("dist/dev/start.js")],
  "replyonce serve": [CLI, "serve"],
};

/** Starts a program in a process group of its own, with none of this environment's settings. */
export function launch(program, args, { cwd = undefined, env = {} } = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, npm_config_update_notifier: "false", ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  // The pipes close only once every process that inherited them is gone.
  const finished = once(child, "close").then(([code]) => ({ code, ...output }));

  /** The first match in what it prints. */
  const printed = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => pattern.test(output.stdout) && resolve(output.stdout.match(pattern)[0]);
      child.stdout.on("data", look);
      look();
      finished.then(() => reject(new Error(`It ended with: ${output.stdout}${output.stderr}`)));
    });

  /** Signals its whole group, and says whether any process was left in it. */
  function signalGroup(signal) {
    try {
      return process.kill(-child.pid, signal);
    } catch {
      return false;
    }
  }
  return { child, output, finished, printed, signalGroup, url: () => printed(/http:\S+(?=\n)/) };
}

/** Runs the built command to its end. */
export function replyonce(args, options = {}) {
  return launch(process.execPath, [CLI, ...args], options).finished;
}

/** Copies the sources, for a test that builds: other tests are reading this checkout's dist/. */
export function copyCheckout(folder) {
  const files = readdirSync(packagePath("")).filter((name) => /\.(json|mjs|toml)$/.test(name));
  for (const name of [...files, "LICENSE", "functions", "schema", "src"]) {
    cpSync(packagePath(name), join(folder, name), { recursive: true });
  }
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"));
  return folder;
}
