import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { onTestFinished, vi } from "vitest";
import { packagePath } from "../../src/local/paths.ts";
import { launch } from "../support/command.ts";
import { scratchFolder } from "../support/service.ts";

const LIBRARIES = [
  "ai",
  "@ai-sdk",
  "chat",
  "@chat-adapter",
  "grammy",
  "hono",
  "@hono",
  "langchain",
  "@openai",
  "zod",
];

export const never = new Promise(() => {});
export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 25 });

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** A project that has this program, less its types, and the built packages among its dependencies. */
export function projectOf(source) {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  const link = (from, name) => symlinkSync(packagePath(from), join(folder, "node_modules", name));
  link(".", "replyonce");
  link("dist/client", "replyonce-client");
  for (const name of LIBRARIES) link(`node_modules/${name}`, name);
  writeFileSync(join(folder, "bot.mjs"), transformSync(source, { loader: "ts" }).code);
  return folder;
}

export const install = (example) =>
  projectOf(readFileSync(packagePath(`examples/${example}.ts`), "utf8"));

/** Runs a project's program until the test ends, or `kill` is called. */
export function startIn(folder, env) {
  const bot = launch(process.execPath, ["bot.mjs"], { cwd: folder, env });
  const kill = () => {
    bot.signalGroup("SIGKILL");
    return bot.finished;
  };
  onTestFinished(kill);
  return { kill, output: bot.output, finished: bot.finished };
}
