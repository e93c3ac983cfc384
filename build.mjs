// Bundles the Worker, the service for Node, the command and what runs inside a host into dist/.
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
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
    external: ["ai", "langchain", "node:*"],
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
  build({
    ...common,
    entryPoints: ["src/hosts/openclaw/index.ts"],
    outdir: "dist/openclaw",
    platform: "node",
  }),
]);

// With its manifests, dist/openclaw is a plugin package of its own, which needs nothing else.
for (const manifest of ["package.json", "openclaw.plugin.json"]) {
  copyFileSync(`src/hosts/openclaw/${manifest}`, `dist/openclaw/${manifest}`);
}
