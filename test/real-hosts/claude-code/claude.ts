import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { installPackage, packageFolder } from "../install.ts";

const PACKAGE = "@anthropic-ai/claude-code";
export const VERSION = "2.1.358";
const TIME_LIMIT_MS = 90_000;

export const install = () => installPackage(PACKAGE, VERSION);

interface Options {
  home: string;
  modelUrl: string;
  chatUrl: string;
  key?: string;
  /** Called with each text that the main agent shows. */
  show(text: string): void;
}

interface Output {
  type: string;
  parent_tool_use_id?: string | null;
  message?: { content: { type: string; text: string }[] };
}

/** Nothing is inherited, so the host finds none of this machine's settings or keys. */
function environment({ home, modelUrl, key }: Options) {
  return {
    HOME: home,
    TMPDIR: home,
    PATH: "/usr/bin:/bin",
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
    REPLYONCE_KEY: key,
  };
}

function launch(options: Options) {
  const { home, chatUrl } = options;
  const servers = JSON.stringify({ mcpServers: { chat: { type: "http", url: chatUrl } } });
  const streaming = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"];
  return spawn(
    join(packageFolder(PACKAGE, VERSION), "bin", "claude.exe"),
    ["--print", ...streaming, "--strict-mcp-config", "--mcp-config", servers],
    { cwd: home, env: environment(options), timeout: TIME_LIMIT_MS, stdio: "pipe" },
  );
}

/** One session of the real Claude Code, driven over JSON lines as a chat bridge drives it. */
export function startClaude(options: Options) {
  const child = launch(options);
  const exited = once(child, "close");
  const outputs = new EventEmitter();
  const write = (input: object) => child.stdin.write(`${JSON.stringify(input)}\n`);
  const log = (text: string) => appendFileSync(join(options.home, "output.log"), text);

  child.stderr.on("data", log);
  createInterface({ input: child.stdout }).on("line", (line) => {
    log(`${line}\n`);
    const { type, parent_tool_use_id, message }: Output = JSON.parse(line);
    if (type === "result") outputs.emit("result");
    if (type !== "assistant" || parent_tool_use_id) return;
    for (const block of message?.content ?? []) {
      if (block.type === "text") options.show(block.text);
    }
  });

  return {
    say: (content: string) => write({ type: "user", message: { role: "user", content } }),
    interrupt: () =>
      write({ type: "control_request", request_id: "1", request: { subtype: "interrupt" } }),
    turnEnded: () => Promise.race([once(outputs, "result"), exited]),
    /** With its input closed, the host exits once its subagents have been dealt with. */
    async finish() {
      child.stdin.end();
      const [code, signal] = await exited;
      if (code !== 0) throw new Error(`Claude Code ended with ${signal ?? code}`);
    },
  };
}

export type Claude = ReturnType<typeof startClaude>;
