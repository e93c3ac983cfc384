// Runs the samples in docs/frameworks.md on the built packages.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { platform as deployed } from "../../../src/dev/worker.ts";
import { migrate } from "../../../src/local/migrate.ts";
import { packagePath } from "../../../src/local/paths.ts";
import { serveJson } from "../../examples/loopback.ts";
import { send, startModel } from "../../examples/model.ts";
import { projectOf, startIn, until } from "../../examples/project.ts";
import { BOT_TOKEN, SIGNING_SECRET, signed, startSlack } from "../../examples/slack-api.ts";
import { databaseForTest } from "../../support/database.ts";
import { callsTo, keys, REPLYONCE_KEYS } from "../../support/service.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER } from "../bot/setup.ts";

const service = await serviceForFile();
const page = readFileSync(packagePath("docs/frameworks.md"), "utf8");

function sample(heading, language = "ts") {
  const fence = new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s");
  return fence.exec(page.slice(page.indexOf(`# ${heading}\n`)))[1];
}

const PLAIN = `const model = { run: async () => "${ANSWER}" };`;
const PLATFORM = `
  const posted = [];
  const platform = {
    post: async (_chat, text) => void posted.push(text),
    onMessage: (handle) => (platform.deliver = handle),
  };`;
const OPTIONS = `
  import { createBot } from "replyonce";
  const options = {
    url: process.env.REPLYONCE_URL, key: process.env.REPLYONCE_KEY, name: "helper", channel: "mychat",
    recoverSeconds: false, post: ({ chat, text }) => platform.post(chat, text),
  };
  platform.deliver = (message) => bot.handle(message);`;
const AI_SDK = `
  import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
  const model = createOpenAICompatible({ name: "mock", baseURL: process.env.MODEL_URL })("mock");`;
const AGENTS = `
  import { OpenAIProvider } from "@openai/agents";
  const provider = { baseURL: process.env.MODEL_URL, apiKey: "made-up", useResponses: false };
  const model = await new OpenAIProvider(provider).getModel("mock");`;
const LANGCHAIN = `
  import { AIMessage, fakeModel } from "langchain";
  const args = { text: "${ANSWER}", final: true };
  const tool_calls = [{ id: "1", name: "send_message", args }];
  const model = fakeModel().respond(new AIMessage({ content: "", tool_calls }));`;

test.each([
  ["The AI SDK", OPTIONS + AI_SDK],
  ["The OpenAI Agents SDK", OPTIONS + AGENTS],
  ["LangChain", OPTIONS + LANGCHAIN],
  ["LangChain without a bot", LANGCHAIN],
])("%s: a message that comes twice is answered once", async (heading, setup) => {
  const model = await startModel({ agent: () => [send(ANSWER, true)] });
  const project = projectOf(`${PLATFORM}${setup}
    ${sample(heading)}
    const message = { id: 1, chat: "${crypto.randomUUID()}", text: "Hello" };
    await Promise.all([platform.deliver(message), platform.deliver(message)]);
    console.log(JSON.stringify(posted));`);
  const { output, finished } = startIn(project, {
    REPLYONCE_URL: service.url,
    REPLYONCE_KEY: service.keys.bearer,
    MODEL_URL: model.url,
    OPENAI_AGENTS_DISABLE_TRACING: "1",
  });
  await finished;
  expect(output).toEqual({ stdout: `${JSON.stringify([ANSWER])}\n`, stderr: "" });
});

test("the Chat SDK: a mention is answered", async () => {
  const slack = await startSlack();
  const request = signed("http://bot/", slack.say("UANA", "<@UBOT> hello").deliveries[0]);
  const init = { method: "POST", headers: [...request.headers], body: await request.text() };
  const project = projectOf(`${PLAIN}
    ${sample("The Chat SDK")}
    await POST(new Request("http://bot/", ${JSON.stringify(init)}));`);
  startIn(project, {
    SLACK_API_URL: slack.url,
    SLACK_BOT_TOKEN: BOT_TOKEN,
    SLACK_SIGNING_SECRET: SIGNING_SECRET,
  });
  await until(() => expect(slack.texts()).toEqual([ANSWER]));
});

test("serverless: a Worker reaches the service's through a binding, and its cron recovers", async () => {
  const posted = [];
  const url = await serveJson(({ text }, _request, response) =>
    response.end(`${posted.push(text)}`),
  );
  const contents = `${PLAIN}
    const platform = {
      verify: (request) => request.json(),
      async post(_chat, text) {
        await fetch("${url}", { method: "POST", body: JSON.stringify({ text }) });
      },
    };
    ${sample("Serverless")}`;
  const { outputFiles } = await build({
    stdin: { contents, loader: "ts", resolveDir: packagePath("") },
    alias: { "replyonce-client": "./dist/client/index.js" },
    bundle: true,
    format: "esm",
    write: false,
  });
  const { variables } = await databaseForTest();
  await migrate(variables);
  const [, binding, name] = /binding = "(\w+)", service = "(\w+)"/.exec(
    sample("Serverless", "toml"),
  );
  expect(readFileSync(packagePath("wrangler.toml"), "utf8")).toContain(`name = "${name}"`);
  const { script, ...settings } = deployed;
  const workers = new Miniflare({
    cf: false,
    unsafeTriggerHandlers: true,
    workers: [
      {
        name: "bot",
        modules: true,
        script: outputFiles[0].text,
        compatibilityDate: settings.compatibilityDate,
        bindings: { REPLYONCE_KEY: keys.bearer },
        serviceBindings: { [binding]: name },
      },
      {
        ...settings,
        name,
        modules: [{ type: "ESModule", path: packagePath(script) }],
        modulesRoot: dirname(packagePath(script)),
        bindings: { ...variables, REPLYONCE_KEYS },
        unsafeDirectSockets: [{ host: "127.0.0.1" }],
      },
    ],
  });
  onTestFinished(() => workers.dispose());

  // Each request has a new bot, so only the service can know that the message was answered.
  const body = JSON.stringify({ id: 1, chat: "edge", text: "Hello" });
  const deliver = async () =>
    (await workers.dispatchFetch("http://localhost/", { method: "POST", body })).text();
  expect([...(await Promise.all([deliver(), deliver()])), await deliver()]).toEqual([
    "OK",
    "OK",
    "OK",
  ]);
  expect(posted).toEqual([ANSWER]);

  const bound = callsTo((await workers.unsafeGetDirectURL(name)).origin);
  const left = { session: "helper:mychat:edge", id: "left" };
  const to = { channelType: "mychat", platformId: "edge" };
  await bound.hook("messages", { ...left, to, text: "Left behind." });
  await bound.hook("receipts", { ...left, state: "retry" });
  await until(async () => {
    await (await workers.dispatchFetch("http://localhost/cdn-cgi/handler/scheduled")).text();
    expect(posted).toEqual([ANSWER, "Left behind."]);
  });
});
