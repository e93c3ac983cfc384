// Packs dist/client, installs it in an empty folder, and runs a bot's turn there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/local/paths.ts";

const PEERS = ["ai", "@ai-sdk", "chat", "grammy", "langchain", "@langchain", "@openai", "@types"];
const MAX_BYTES = 600_000;

export function checkClient(scratch, url, key) {
  const project = join(scratch, "bot");
  const run = (file, args, cwd = project) =>
    execFileSync(file, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  const tsc = (...args) =>
    execFileSync(packagePath("node_modules/.bin/tsc"), args, { cwd: project, stdio: "inherit" });

  const pack = ["pack", "./dist/client", "--json", "--pack-destination", scratch];
  const [{ filename, unpackedSize }] = JSON.parse(run("npm", pack, packagePath("")));
  assert.ok(unpackedSize < MAX_BYTES, `replyonce-client has grown to ${unpackedSize} bytes`);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run("npm", ["install", "--no-audit", "--no-fund", join(scratch, filename)]);
  const added = readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(added, ["replyonce-client"]);
  console.log(`ok  replyonce-client installs as one package, of ${unpackedSize} bytes`);

  cpSync(packagePath("test/package/bot"), project, { recursive: true });
  tsc();
  const script = `const { runTurn } = await import("./bot.mjs");
    console.log(JSON.stringify(await runTurn(...process.argv.slice(1))));`;
  const printed = run(process.execPath, ["--input-type=module", "-e", script, url, key]);
  assert.deepEqual(JSON.parse(printed), [["What is 5 + 7? It is 12."], ["delivered"], "function"]);
  console.log("ok  a bot checks against its types, and runs a turn");

  for (const peer of PEERS) {
    symlinkSync(packagePath(`node_modules/${peer}`), join(project, "node_modules", peer));
  }
  cpSync(packagePath("examples/telegram-bot.ts"), join(project, "telegram-bot.ts"));
  const compilerOptions = { types: ["node"], skipLibCheck: true, noEmit: true };
  const files = ["telegram-bot.ts", "frameworks.mts"];
  writeFileSync(
    join(project, "peers.json"),
    JSON.stringify({ extends: "./tsconfig.json", compilerOptions, files }),
  );
  tsc("--project", "peers.json");
  console.log("ok  with their peers, the example and each adapter check against them too");
}
