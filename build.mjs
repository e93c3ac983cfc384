// Bundles the Worker, the service for Node, the command and what runs inside a host into dist/.
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const common = { bundle: true, format: "esm", target: "es2023", logLevel: "warning" };

async function asText(entry) {
  const page = await build({ ...common, entryPoints: [entry], minify: true, write: false });
  return page.outputFiles[0].text;
}

const inspector = {
  script: await asText("src/inspector/main.ts"),
  style: await asText("src/inspector/styles/index.css"),
};

/** For whatever runs the service in Node. Only the package's `dependencies` stay outside it. */
const forNode = {
  ...common,
  platform: "node",
  splitting: true,
  define: { INSPECTOR: JSON.stringify(inspector) },
  external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
};

/** Has the package's main entry re-export dist/client, and not hold a second copy of it. */
const builtClient = {
  name: "built-client",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/client\/index\.ts$/ }, () => ({
      path: "../client/index.js",
      external: true,
    })),
};

/** With its manifest, dist/client is a package of its own. build-types.mjs adds its types. */
async function buildClient() {
  const { metafile } = await build({
    ...common,
    entryPoints: {
      index: "src/client/index.ts",
      "ai-sdk": "src/client/frameworks/ai-sdk.ts",
      "chat-sdk": "src/client/frameworks/chat-sdk.ts",
      "openai-agents": "src/client/frameworks/openai-agents.ts",
      langchain: "src/client/frameworks/langchain.ts",
      node: "src/client/bot/folder-inbox.ts",
      nanoclaw: "src/hosts/nanoclaw/index.ts",
    },
    outdir: "dist/client",
    chunkNames: "shared-[hash]",
    platform: "neutral",
    splitting: true,
    // The rules and their word lists would otherwise double its size. Stack traces keep their names.
    minify: true,
    keepNames: true,
    lineLimit: 200,
    charset: "utf8",
    external: ["@openai/agents", "ai", "langchain", "node:*"],
    metafile: true,
  });
  // An earlier build's chunks have other names, and would be packed too.
  for (const file of readdirSync("dist/client").map((name) => `dist/client/${name}`)) {
    if (file.endsWith(".js") && !(file in metafile.outputs)) rmSync(file);
  }
  copyFileSync("src/client/package/manifest.json", "dist/client/package.json");
  copyFileSync("src/client/package/README.md", "dist/client/README.md");
  copyFileSync("LICENSE", "dist/client/LICENSE");
}

/** With its manifests, dist/openclaw is a plugin package of its own. */
async function buildPlugin() {
  await build({
    ...forNode,
    entryPoints: ["src/hosts/openclaw/index.ts"],
    outdir: "dist/openclaw",
    // One file, since OpenClaw deletes its copy of a plugin's files when it reloads the plugin.
    splitting: false,
    external: [],
    alias: {
      libsql: "./src/hosts/openclaw/libsql.ts",
      "libsql/promise": "./src/hosts/openclaw/libsql-promise.ts",
    },
    // A bundled CommonJS package requires Node's own modules.
    banner: {
      js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
    },
  });
  for (const manifest of ["package.json", "openclaw.plugin.json"]) {
    copyFileSync(`src/hosts/openclaw/${manifest}`, `dist/openclaw/${manifest}`);
  }
  const filter = (path) => !path.endsWith("_snapshot.json");
  cpSync("schema/migrations", "dist/openclaw/schema/migrations", { recursive: true, filter });
  copyDependency("libsql", createRequire(import.meta.url));
}

/** OpenClaw installs an archive's dependencies, but a folder must bring its own. */
function copyDependency(name, require) {
  const manifests = require.resolve.paths(name).map((path) => join(path, name, "package.json"));
  const source = manifests.find(existsSync);
  // npm leaves out the native modules of other systems.
  if (!source) return;
  const target = join("dist/openclaw/node_modules", name, "package.json");
  const manifest = readFileSync(source, "utf8");
  if (!existsSync(target) || readFileSync(target, "utf8") !== manifest) {
    cpSync(dirname(source), dirname(target), { recursive: true });
  }
  const { dependencies, optionalDependencies } = JSON.parse(manifest);
  for (const inner of Object.keys({ ...dependencies, ...optionalDependencies })) {
    copyDependency(inner, createRequire(source));
  }
}

// It writes over the last build, which a test or another service may be reading meanwhile.
await Promise.all([
  build({
    ...common,
    entryPoints: { "worker/index": "src/worker.ts" },
    outdir: "dist",
    define: { INSPECTOR: JSON.stringify(inspector) },
    conditions: ["workerd", "worker"],
    external: ["cloudflare:*", "node:*"],
  }),
  build({
    ...forNode,
    entryPoints: ["src/index.ts"],
    outdir: "dist/service",
    plugins: [builtClient],
  }),
  build({ ...forNode, entryPoints: ["src/cli/index.ts"], outdir: "dist/cli" }),
  build({
    ...forNode,
    entryPoints: ["src/dev/start.ts"],
    outdir: "dist/dev",
    packages: "external",
  }),
  buildClient(),
  buildPlugin(),
]);
