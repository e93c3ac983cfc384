import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { event } from "../../../schema/claude-code.ts";
import { replyonce } from "../../support/command.ts";

const ROUTE = "/v1/hosts/claude-code";
const root = mkdtempSync(join(tmpdir(), "replyonce-connect-"));
afterAll(() => rmSync(root, { recursive: true }));

/** A home folder, with a settings file where `content` is given. */
function setUp(content?) {
  const home = mkdtempSync(join(root, "home-"));
  const file = join(home, "settings.json");
  if (content !== undefined) writeFileSync(file, content);
  const run = (...args) =>
    replyonce(["connect", "claude-code", ...args], { cwd: home, env: { HOME: home } });
  const text = () => readFileSync(file, "utf8");
  const connect = (...args) => run("--settings", file, ...args);
  return { home, file, run, connect, text, settings: () => JSON.parse(text()) };
}

const urlsIn = (text) => [...new Set(text.match(/http[^"]*claude-code[^"]*/g))];
const format = { type: "command", command: "prettier --write ." };

test("with no settings yet, it writes the user's file, for events that the route handles", async () => {
  const { home, run } = setUp();
  expect(await run("--send-tool", "mcp__chat__send")).toMatchObject({ code: 0, stderr: "" });
  const text = readFileSync(join(home, ".claude", "settings.json"), "utf8");
  expect(urlsIn(text)).toEqual([`http://127.0.0.1:8787${ROUTE}?sendTool=mcp__chat__send`]);
  const handled = event.options.map(({ shape }) => shape.hook_event_name.value);
  expect(Object.keys(JSON.parse(text).hooks)).toEqual(expect.arrayContaining(handled));
});

test("it keeps what is there, and a repeat changes nothing", async () => {
  const own = { model: "opus", hooks: { Stop: [{ hooks: [format] }], Setup: [] }, env: { A: "é" } };
  const { connect, settings, text } = setUp(JSON.stringify(own));
  await connect("--url", "https://once.example/", "--send-tool", "send", "--chat-field", "a&b");
  expect(settings()).toMatchObject({
    ...own,
    hooks: { Stop: [{ hooks: [format] }, {}], Setup: [] },
  });
  expect(urlsIn(text())).toEqual([`https://once.example${ROUTE}?sendTool=send&chatField=a%26b`]);

  const first = text();
  expect((await connect()).stdout).toContain("already has the hooks");
  expect(text()).toBe(first);
});

test("pasted entries are upgraded, with their address, query and timeout", async () => {
  const url = `https://once.example/bots${ROUTE}?sendTool=send&mode=observe`;
  const pasted = { type: "http", url, timeout: 9 };
  const hooks = { PostToolUse: [{ matcher: "send|Agent", hooks: [format, pasted] }] };
  const { connect, settings, text } = setUp(JSON.stringify({ hooks }));
  await connect();
  expect(settings().hooks).toMatchObject({
    Interrupt: [{ hooks: [pasted] }],
    PostToolUse: [
      { matcher: "send|Agent|SendMessage|TaskStop", hooks: [pasted] },
      { matcher: "send|Agent", hooks: [format] },
    ],
  });

  await connect("--mode", "enforce", "--send-tool", "");
  expect(urlsIn(text())).toEqual([`https://once.example/bots${ROUTE}?mode=enforce`]);
  expect(settings().hooks).not.toHaveProperty("PreToolUse");
});

test.each([
  ["a comment", '{\n  // mine\n  "model": "opus"\n}', "JSON"],
  ["a trailing comma", '{"model": "opus",}', "position"],
  ["a list", "[]", "one object"],
  ["hooks of another shape", '{"hooks": {"Stop": "say done"}}', "hooks.Stop"],
  ["Latin-1", Buffer.from('{"env": {"A": "é"}}', "latin1"), "utf-8"],
])("a file with %s is left as it is, and the cause is named", async (_, content, cause) => {
  const { connect, file } = setUp(content);
  expect(await connect()).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});

test("a linked file from Windows keeps its link, mode, tabs and line ends", async () => {
  const { home, file, run, text } = setUp('\uFEFF{\r\n\t"model": "opus"\r\n}\r\n');
  const link = join(home, "link.json");
  symlinkSync(file, link);
  chmodSync(file, 0o640);
  await run("--settings", link);
  expect(text()).toMatch(/^\{\r\n\t"model": "opus",\r\n\t"hooks"/);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
});

test("--print shows what would be written, and writes nothing", async () => {
  const { connect, file, settings } = setUp();
  const { stdout } = await connect("--print");
  expect(existsSync(file)).toBe(false);
  await connect();
  expect(JSON.parse(stdout)).toEqual(settings());
});

test("the address that it prints can be given back as --url", async () => {
  const { connect, text } = setUp();
  await connect("--url", `https://once.example/bots${ROUTE}?sendTool=send`);
  expect(urlsIn(text())).toEqual([`https://once.example/bots${ROUTE}?sendTool=send`]);
});

test("a link to a file that does not exist yet stays a link", async () => {
  const { home, run, settings } = setUp();
  const link = join(home, "link.json");
  symlinkSync("settings.json", link);
  await run("--settings", link);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(settings()).toHaveProperty("hooks.Stop");
});

test.runIf(process.geteuid?.() === 0)("root leaves a user's files to that user", async () => {
  const { home, file, run, connect } = setUp("{}");
  chownSync(home, 1234, 1235);
  chownSync(file, 4321, 4322);
  await connect();
  await run("--settings", join(home, "project", ".claude", "settings.json"));
  const owners = readdirSync(home, { recursive: true }).map((name) => {
    const { uid, gid } = statSync(join(home, name));
    return `${name} ${uid}:${gid}`;
  });
  expect(readFileSync(file, "utf8")).toContain(ROUTE);
  expect(owners.sort()).toEqual([
    "project 1234:1235",
    "project/.claude 1234:1235",
    "project/.claude/settings.json 1234:1235",
    "settings.json 4321:4322",
  ]);
});
