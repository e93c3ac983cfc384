// Installs the package in an empty folder, and uses it there as a stranger would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Command, Option } from "commander";
import { packagePath } from "../../src/local/paths.ts";
import { launch } from "../support/command.ts";
import { scratchFolder } from "../support/service.ts";
import { checkClient } from "./client.ts";
import { checkBot, checkInstalled } from "./one-process.ts";

const program = new Command("npm run test:package --")
  .addOption(new Option("--git", "install the last commit by its git+file:// URL, not a tarball"))
  .argument("[command...]", "to run against it, with REPLYONCE_URL and REPLYONCE_KEY set")
  .passThroughOptions()
  .parse();

const checkout = packagePath("");
const scratch = scratchFolder();
const project = join(scratch, "project");
const installed = join(project, "node_modules/replyonce");
const bin = join(project, "node_modules/.bin/replyonce");

function run(file, args, cwd = project) {
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(file, args, { cwd, encoding: "utf8", stdio, timeout: 300_000 });
}

function pack() {
  const printed = run("npm", ["pack", "--silent", "--pack-destination", scratch], checkout);
  return join(scratch, printed.trim().split("\n").at(-1));
}

function install() {
  const source = program.opts().git ? `git+${pathToFileURL(checkout)}` : pack();
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source]);
  const { version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  assert.equal(run(bin, ["--version"]).trim(), version);
  for (const file of ["index.js", "package.json", "openclaw.plugin.json"]) {
    assert.ok(existsSync(join(installed, "dist/openclaw", file)), `dist/openclaw lacks ${file}`);
  }
  console.log(`ok  installed from ${source}`);
}

function compileHost() {
  cpSync(packagePath("test/package/consumer"), project, { recursive: true });
  execFileSync(packagePath("node_modules/.bin/tsc"), { cwd: project, stdio: "inherit" });
  console.log("ok  a host's code checks against the types");
}

/** With the package and none of its dependencies, so that loading the server would fail. */
async function runHost(url, key) {
  const alone = join(scratch, "alone");
  cpSync(installed, join(alone, "node_modules/replyonce"), { recursive: true });
  cpSync(join(project, "host.mjs"), join(alone, "host.mjs"));
  const script = `const { reply, exported } = await import("./host.mjs");
    await import("./node_modules/replyonce/dist/openclaw/index.js");
    console.log(JSON.stringify([await reply(...process.argv.slice(1)), exported]));`;
  const printed = run(process.execPath, ["--input-type=module", "-e", script, url, key], alone);
  assert.deepEqual(JSON.parse(printed), [["It is 12."], ["function", "function"]]);
  console.log("ok  the client, the adapter and the plugin load with no dependency");
}

async function runGiven([file, ...args], variables) {
  const cwd = process.env.INIT_CWD;
  const child = spawn(file, args, { cwd, env: { ...process.env, ...variables }, stdio: "inherit" });
  assert.equal((await once(child, "exit"))[0], 0, `${file} failed`);
  console.log(`ok  ${[file, ...args].join(" ")}`);
}

async function serve() {
  const service = launch(bin, ["serve", "--port", "0", "--data", "data"], { cwd: project });
  // It is in a group of its own, which Ctrl-C does not reach.
  process.once("SIGINT", () => service.child.kill());
  try {
    const url = await service.url();
    const key = readFileSync(join(project, "data/key"), "utf8").trim();
    await runHost(url, key);
    assert.match(run(bin, ["timeline", "package", "--data", "data"]), /\| It is 12\./);
    console.log("ok  replyonce serve and replyonce timeline");
    checkClient(scratch, url, key);
    const variables = { REPLYONCE_URL: url, REPLYONCE_KEY: key };
    if (program.args.length > 0) await runGiven(program.args, variables);
  } finally {
    service.child.kill();
    await service.finished;
  }
  assert.equal((await service.finished).code, 0, "replyonce serve did not stop cleanly");
}

try {
  install();
  checkInstalled(project);
  compileHost();
  checkBot(run, bin);
  await serve();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
