// Checks every import of the source against one table. Biome refuses circles of imports.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { parseSync } from "oxc-parser";

const ANYTHING = [""];
const PURE_RULES = ["schema/", "src/text/", "src/judge/", "src/decide/"];

/**
 * What each folder or file may import besides itself. An entry is the start of a path or of a
 * package's name. The longest row that matches a file applies, and a file with no row is refused.
 */
const MAY_IMPORT = {
  "schema/": ["zod", "drizzle-orm"],
  "functions/": [
    "schema/",
    "src/http/",
    "src/session/",
    "src/store/",
    "src/model/",
    "src/hosts/claude-code/",
    "zod",
    "hono",
    "node:",
  ],

  // The rules are pure, so they load no package.
  "src/text/": [],
  "src/judge/": ["src/text/"],
  "src/decide/": ["schema/", "src/text/", "src/judge/judge.ts"],

  // The service.
  "src/http/": ["schema/", "package.json", "zod", "hono", "node:"],
  "src/model/": ["schema/", "zod"],
  "src/store/": ["schema/", "drizzle-orm", "@libsql/client", "node:"],
  "src/session/": [
    "schema/",
    "src/decide/",
    "src/judge/",
    "src/model/",
    "src/store/",
    "cloudflare:",
    "node:",
  ],
  "src/push/": ["schema/", "src/store/", "src/http/signatures.ts", "node:"],
  "src/app.ts": ["schema/", "functions/", "src/http/", "src/push/", "src/session/", "src/store/"],
  "src/worker.ts": ["schema/", "src/app.ts", "src/session/"],

  // What runs inside a host has no dependencies, but for the framework that an adapter is for.
  "src/client/": [...PURE_RULES, "node:"],
  "src/client/frameworks/": [
    "schema/",
    "src/client/",
    "src/text/",
    "src/judge/",
    "@openai/agents",
    "ai",
    "chat",
    "langchain",
    "@langchain/",
  ],
  "src/hosts/": [...PURE_RULES, "src/client/", "node:"],
  "src/hosts/openclaw/own-service.ts": ["src/hosts/", "src/client/", "src/local/", "node:"],

  // The page, and the wording that it shares with the command.
  "src/wording/": ["schema/", "src/text/", "src/decide/rule-names.ts", "src/judge/rule-names.ts"],
  "src/inspector/": ["schema/", "src/client/", "src/text/", "src/wording/"],

  // Node's entry points put the rest together.
  "src/index.ts": ANYTHING,
  "src/cli/": ANYTHING,
  "src/demo/": ANYTHING,
  "src/dev/": ANYTHING,
  "src/local/": ANYTHING,
};

function importsOf(file, source) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  const requests = [...staticImports, ...staticExports.flatMap(({ entries }) => entries)];
  const names = [
    ...requests.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
  return names.map((name) => (name.startsWith(".") ? posix.join(posix.dirname(file), name) : name));
}

function faultsOf(file, source) {
  const rows = Object.keys(MAY_IMPORT).filter((start) => file.startsWith(start));
  const [row] = rows.sort((a, b) => b.length - a.length);
  if (row === undefined) return [`${file} has no row in MAY_IMPORT.`];
  const allowed = [row, ...MAY_IMPORT[row]];
  return [...new Set(importsOf(file, source))]
    .filter((name) => !allowed.some((start) => name.startsWith(start)))
    .map((name) => `${file} may not import ${name}.`);
}

const files = ["functions", "schema", "src"].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path.replaceAll("\\", "/")}`),
);
const faults = files
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) => faultsOf(file, readFileSync(file, "utf8")));
if (faults.length > 0) {
  console.error([...faults, "The table is in check-imports.mjs."].join("\n"));
  process.exitCode = 1;
}
