// What it takes to run a bot with the installed package and nothing else.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/local/paths.ts";

const MAX_INSTALLED_MB = 50;
const MAX_MEMORY_MB = 150;
const TURNS = 200;

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export function checkInstalled(project) {
  const modules = join(project, "node_modules");
  const paths = readdirSync(modules, { recursive: true });
  assert.deepEqual(
    paths.filter((path) => /miniflare|workerd|dist\/dev/.test(path)),
    [],
  );
  const bytes = paths.reduce((sum, path) => sum + statSync(join(modules, path)).blocks * 512, 0);
  const megabytes = Math.round(bytes / 1e6);
  assert.ok(megabytes < MAX_INSTALLED_MB, `the install has grown to ${megabytes} MB`);
  console.log(`ok  the install takes ${megabytes} MB`);

  const own = manifestOf(join(modules, "replyonce"));
  const client = manifestOf(packagePath("dist/client"));
  const { "./package.json": _manifest, ...subpaths } = client.exports;
  for (const [subpath, { types, default: code }] of Object.entries(subpaths)) {
    const mirrored = own.exports[subpath === "." ? "./client" : subpath];
    const inPackage = (path) => path.replace("./", "./dist/client/");
    assert.deepEqual(mirrored, { types: inPackage(types), default: inPackage(code) }, subpath);
  }
  assert.deepEqual(own.peerDependenciesMeta, client.peerDependenciesMeta);
  console.log("ok  it has every subpath of replyonce-client");
}

const [, README_BOT] = /^```ts\n(.*?)^```/ms.exec(readFileSync(packagePath("README.md"), "utf8"));

/** Twenty chats take turns to ask. The service is never closed, and the process must still end. */
const SCRIPT = `let handle, answered;
  let posts = 0;
  const platform = { post: async () => void answered(posts++), onMessage: (given) => (handle = given) };
  const model = { run: async (prompt) => "You asked: " + prompt + " It ships on Thursday, by courier." };
  ${README_BOT}
  for (let id = 0; id < ${TURNS}; id++) {
    const posted = new Promise((resolve) => (answered = resolve));
    await handle({ id, chat: id % 20, text: "Where is order " + id + "?" });
    await posted;
  }
  await bot.close();
  const children = process.getActiveResourcesInfo().filter((kind) => /Process|TCP/.test(kind));
  console.log(JSON.stringify({ posts, children, kibibytes: process.resourceUsage().maxRSS }));`;

export function checkBot(run, bin) {
  const printed = run(process.execPath, ["--input-type=module", "-e", SCRIPT]);
  const { posts, children, kibibytes } = JSON.parse(printed);
  assert.deepEqual([posts, children], [TURNS, []]);
  const megabytes = Math.round((kibibytes * 1024) / 1e6);
  assert.ok(megabytes < MAX_MEMORY_MB, `the bot's memory has grown to ${megabytes} MB`);
  console.log(
    `ok  the README's bot answers ${TURNS} messages as one process, in at most ${megabytes} MB`,
  );
  assert.equal(JSON.parse(run(bin, ["sessions", "--json"])).sessions.length, 20);
  assert.match(run(bin, ["demo"]), /0 repeated, 0 lost/);
  console.log("ok  replyonce sessions reads its folder, and replyonce demo plays");
}
