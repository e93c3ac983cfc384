// Runs the code in README.md and docs/bots.md, with stand-ins for its `model` and `platform`.
import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../support/service.ts";
import { ANSWER } from "./setup.ts";

function recipe(page, heading) {
  const text = readFileSync(page, "utf8");
  return /```ts\n(.*?)```/s.exec(text.slice(text.indexOf(`# ${heading}\n`)))[1];
}

/** Runs a program on the built package, in an empty folder. Returns what it printed, as JSON. */
async function run(code) {
  const cwd = scratchFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const built = JSON.stringify(pathToFileURL("dist/service/index.js"));
  const running = promisify(execFile)(process.execPath, ["--input-type=module"], { cwd, env: {} });
  running.child.stdin.end(code.replace('"replyonce"', built));
  return JSON.parse((await running).stdout);
}

const PLATFORM = `
  const chat = "7001";
  const shown = [];
  const platform = {
    post: async (_chat, text) => shown.push(text),
    edit: async (_chat, id, text) => void (shown[id - 1] += " > " + text),
    onMessage: (handle) => (platform.deliver = handle),
  };`;
const OPTIONS = `
  import { createBot, openService } from "replyonce";
  const options = {
    ...(await openService()), name: "shop", channel: "mychat",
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
const HOTELS =
  "A room in Lisbon costs 84 euros. A room in Porto costs 61 euros. A room in Faro costs 97 euros.";
const QUEUE = `
  const exportRows = async () => "${ANSWER}";
  const queue = { add: (job) => queue.work(job), process: (work) => (queue.work = work) };`;
const STREAMING = `const model = { async *stream() {
  yield "It is 12 km.\\n\\n";
  while (shown.length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
  yield "Go.";
} };`;

test.each([
  ["README.md", "A bot in one process", PLAIN, [ANSWER]],
  ["docs/bots.md", "A bot", PLAIN, [ANSWER]],
  ["docs/bots.md", "Subagents", OPTIONS + CITIES, ["I am looking in three cities.", HOTELS]],
  ["docs/bots.md", "Long jobs", OPTIONS + PLAIN + QUEUE, ["Exporting.", ANSWER]],
  ["docs/bots.md", "Notifications", OPTIONS + PLAIN, [ANSWER, "The pump has stopped.", ANSWER]],
  ["docs/bots.md", "Streaming", OPTIONS + STREAMING, ["It is 12 km. > It is 12 km.\n\nGo."]],
])("%s, %s: a message that comes twice is answered once", async (page, heading, setup, shown) => {
  const code = `${PLATFORM}${setup}
    ${recipe(page, heading)}
    const message = { id: 1, chat, text: "Hello" };
    await Promise.all([platform.deliver(message), platform.deliver(message)]);
    await bot.close();
    console.log(JSON.stringify(shown));`;
  expect(await run(code)).toEqual(shown);
});
