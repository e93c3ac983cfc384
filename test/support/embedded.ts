import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { createClient, openService } from "../../src/index.ts";
import { packagePath } from "../../src/local/paths.ts";
import { launch } from "./command.ts";
import { scratchFolder } from "./service.ts";

export function folderForTest() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The service in this process, with a client that throws where it would fail open. */
export async function embeddedForTest({ data = folderForTest(), ...options } = {}) {
  const service = await openService({ data, ...options });
  onTestFinished(service.close);
  const client = createClient({ ...service, retries: 0, timeoutMs: 20_000 });
  return { data, service, client, hooks: client.strict, read: client.read };
}

/** Runs a script in a process of its own, with the built package's exports as `replyonce`. */
export function launchHost(script) {
  const built = pathToFileURL(packagePath("dist/service/index.js"));
  const source = `import * as replyonce from "${built}";\n${script}`;
  const host = launch(process.execPath, ["--input-type=module", "-e", source]);
  onTestFinished(() => host.signalGroup("SIGKILL"));
  return host;
}
