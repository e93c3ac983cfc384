// npm run test:hosts -- [host…] [--mode without|with|observe]… [--case ID]…
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { casesFor } from "./cases.ts";
import { claudeCode } from "./claude-code/index.ts";
import { type Host, modes } from "./host.ts";
import { projectFolder } from "./install.ts";
import { rerunOffline } from "./namespace.ts";
import { openClaw } from "./openclaw/index.ts";
import { runColumn } from "./run.ts";
import { type Result, table } from "./table.ts";

const hosts: Host[] = [openClaw, claudeCode];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    mode: { type: "string", multiple: true },
    case: { type: "string", multiple: true },
    installed: { type: "boolean" },
  },
});

function choose<T>(all: readonly T[], nameOf: (item: T) => string, names: string[] = []): T[] {
  const known = all.map(nameOf);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`"${unknown}" is not one of: ${known.join(", ")}`);
  return all.filter((item) => names.length === 0 || names.includes(nameOf(item)));
}

const chosenHosts = choose(hosts, (host) => host.name, positionals);
const chosenModes = choose(modes, String, values.mode);

async function passes(host: Host): Promise<boolean> {
  choose(casesFor(host, "with"), ({ id }) => id, values.case);
  const results: Result[] = [];
  for (const mode of chosenModes)
    results.push(...(await runColumn(host, mode, results, values.case)));
  console.log(`\n${host.name} ${host.version}\n\n${table(host, chosenModes, results)}\n`);
  return results.every(({ misses }) => misses.length === 0);
}

if (values.installed) {
  for (const host of chosenHosts) if (!(await passes(host))) process.exitCode = 1;
} else {
  execFileSync(process.execPath, ["build.mjs"], { cwd: projectFolder, stdio: "inherit" });
  for (const host of chosenHosts) await host.install();
  process.exitCode = rerunOffline("--installed");
}
