// Runs the code in README.md and docs/bots.md, with stand-ins for its `model` and `platform`.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { serveJson } from "../../examples/loopback.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER } from "./setup.ts";

const service = await serviceForFile();
const env = { REPLYONCE_URL: service.url, REPLYONCE_KEY: service.keys.bearer };

function recipe(page, heading) {
  const text = readFileSync(page, "utf8");
  return /```ts\n(.*?)```/s.exec(text.slice(text.indexOf(`# ${heading}\n`)))[1];
}

/** The built package stands for `replyonce-client`. */
async function bundle(contents) {
  const alias = {
    "replyonce-client": "./dist/client/index.js",
    "replyonce-client/ai-sdk": "./dist/client/ai-sdk.js",
    "replyonce-client/langchain": "./dist/client/langchain.js",
  };
  const stdin = { contents, loader: "ts", resolveDir: process.cwd() };
  const external = ["ai", "langchain"];
  const built = await build({ stdin, alias, external, bundle: true, format: "esm", write: false });
  return built.outputFiles[0].text;
}

const PLATFORM = `
  const chat = [];
  const platform = {
    post: async (_chat, text) => chat.push(text),
    edit: async (_chat, id, text) => void (chat[id - 1] += " > " + text),
    onMessage: (handle) => (platform.deliver = handle),
  };`;
const OPTIONS = `
  import { createBot } from "replyonce-client";
  const options = {
    url: process.env.REPLYONCE_URL, key: process.env.REPLYONCE_KEY, name: "shop", channel: "mychat",
    post: ({ chat, text }) => platform.post(chat, text),
  };
  platform.deliver = (message) => bot.handle(message);`;
const PLAIN = `const model = { run: async () => "${ANSWER}" };`;
const CITIES = `
  const prices = Object.entries({ Lisbon: 84, Porto: 61, Faro: 97 });
  const run = async (prompt) => prices
    .filter(([city]) => prompt.includes(city))
    .map(([city, price]) => "A room in " + city + " costs " + price + " euros.")
    .join(" ");
  const model = { run };`;
const STREAMING = `const model = { async *stream() {
  yield "It is 12 km.\\n\\n";
  while (chat.length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  yield "Go.";
} };`;
const AI_SDK = `
  import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";
  const parts = [{ type: "text-start", id: "1" }, { type: "text-delta", id: "1", delta: "${ANSWER}" }];
  const model = new MockLanguageModelV3({ doStream: { stream: convertArrayToReadableStream(parts) } });`;
const LANGCHAIN = `
  import { AIMessage, fakeModel } from "langchain";
  const model = fakeModel().respond(new AIMessage("${ANSWER}"));
  const bot = { close() {} };`;
const HOTELS =
  "A room in Lisbon costs 84 euros. A room in Porto costs 61 euros. A room in Faro costs 97 euros.";

test.each([
  ["README.md", "replyonce", PLAIN, [ANSWER]],
  ["docs/bots.md", "A bot", PLAIN, [ANSWER]],
  ["docs/bots.md", "Fan-out", OPTIONS + CITIES, ["I am looking in three cities.", HOTELS]],
  ["docs/bots.md", "Streaming", OPTIONS + STREAMING, ["It is 12 km. > It is 12 km.\n\nGo."]],
  ["docs/bots.md", "The Vercel AI SDK", OPTIONS + AI_SDK, [ANSWER]],
  ["docs/bots.md", "LangChain", LANGCHAIN, [ANSWER]],
])("%s, %s: a message that comes twice is answered once", async (page, heading, setup, chat) => {
  const code = await bundle(`${PLATFORM}${setup}
    ${recipe(page, heading)}
    const message = { id: 1, chat: "${crypto.randomUUID()}", text: "Hello" };
    await Promise.all([platform.deliver(message), platform.deliver(message)]);
    await bot.close();
    console.log(JSON.stringify(chat));`);
  const running = promisify(execFile)(process.execPath, ["--input-type=module"], { env });
  running.child.stdin.end(code);
  expect(JSON.parse((await running).stdout)).toEqual(chat);
});

test("the serverless bot answers once on workerd, and its cron recovers a message", async () => {
  const posted = [];
  const url = await serveJson(({ text }, _request, response) =>
    response.end(`${posted.push(text)}`),
  );
  const script = await bundle(`${PLAIN}
    const platform = {
      verify: (request) => request.json(),
      post: async (_chat, text) => void (await fetch("${url}", { method: "POST", body: JSON.stringify({ text }) })),
    };
    ${recipe("docs/bots.md", "A serverless bot")}`);
  const settings = { modules: true, compatibilityDate: "2026-04-26", cf: false };
  const worker = new Miniflare({ ...settings, script, bindings: env, unsafeTriggerHandlers: true });
  onTestFinished(() => worker.dispose());

  const body = JSON.stringify({ id: 1, chat: "edge", text: "Hello" });
  const deliver = async () =>
    (await worker.dispatchFetch("http://localhost/", { method: "POST", body })).text();
  expect(await Promise.all([deliver(), deliver()])).toEqual(["OK", "OK"]);
  expect(posted).toEqual([ANSWER]);

  const left = { session: "shop:mychat:edge", id: "left" };
  const to = { channelType: "mychat", platformId: "edge" };
  await service.hook("messages", { ...left, host: "shop:mychat", to, text: "Left behind." });
  await service.hook("receipts", { ...left, state: "retry" });
  await (await worker.dispatchFetch("http://localhost/cdn-cgi/handler/scheduled")).text();
  expect(posted).toEqual([ANSWER, "Left behind."]);
});
