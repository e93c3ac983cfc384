import { spawn } from "node:child_process";
import { build } from "esbuild";
import { onTestFinished } from "vitest";

/** A program on `replyonce/client`, as one file. */
export async function bundle(contents, options = {}) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, loader: "ts", resolveDir: process.cwd() },
    alias: { "replyonce/client": "./src/client/index.ts" },
    bundle: true,
    format: "esm",
    platform: "neutral",
    metafile: true,
    write: false,
    ...options,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** Runs bundled code as a process of its own, which calls the given service. */
export function runHost(code, service) {
  const env = { REPLYONCE_URL: service.url, REPLYONCE_KEY: service.keys.bearer };
  const child = spawn(process.execPath, ["--input-type=module"], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.end(code);
  return child;
}
