import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import {
  type Handler,
  installedHandler,
  mergeHooks,
  ROUTE,
  serviceHooks,
} from "../hosts/claude-code/settings.ts";
import { dataOption } from "./options.ts";
import { readSettings, writeSettings } from "./settings-file.ts";
import { urlOf } from "./target.ts";
import { printJson, printLines } from "./terminal.ts";

/** The options that become the route's query, under the same names. */
const QUERY = ["sendTool", "textField", "chatField", "finalText", "mode"] as const;

interface ConnectOptions extends Partial<Record<(typeof QUERY)[number], string>> {
  settings?: string;
  url?: string;
  data: string;
  print?: boolean;
}

/**
 * Accepts only a plain tool name. Claude Code would read a matcher with any other character as a
 * regular expression.
 */
function toolName(value: string): string {
  if (/^[\w-]*$/.test(value.trim())) return value;
  throw new InvalidArgumentError("It must be one tool's name, such as mcp__chat__send.");
}

function userSettings(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
}

/**
 * Builds the hooks' URL. An option that is left out keeps its value from the installed hooks, and
 * an empty one removes that value.
 */
function hookUrl(options: ConnectOptions, earlier?: Handler): URL {
  const [earlierService, earlierQuery] = earlier ? String(earlier.url).split(ROUTE) : [];
  const isChosen = options.url !== undefined || Boolean(process.env.REPLYONCE_URL?.trim());
  const url = new URL(urlOf(isChosen ? options : { ...options, url: earlierService }));
  // The address may be the service's, or the hooks' own, as this command prints it.
  const isHookUrl = url.pathname.endsWith(ROUTE);
  if (!isHookUrl) url.pathname = url.pathname.replace(/(\/v1)?\/*$/, ROUTE);
  if (!isHookUrl || url.search === "") url.search = earlierQuery ?? "";
  // The route refuses any other name, and every hook would then fail.
  const unknown = [...url.searchParams.keys()].find((key) => !QUERY.some((name) => name === key));
  if (unknown) throw new Error(`The hooks' URL has an unknown option, "${unknown}". Remove it.`);
  for (const name of QUERY) {
    const value = options[name]?.trim();
    if (value) url.searchParams.set(name, value);
    if (value === "") url.searchParams.delete(name);
  }
  return url;
}

function install(options: ConnectOptions): void {
  const file = readSettings(options.settings ?? userSettings());
  const present = file.settings.hooks ?? {};
  const earlier = installedHandler(present);
  const url = hookUrl(options, earlier);
  const hooks = mergeHooks(present, serviceHooks(url, earlier));
  const isCurrent = isDeepStrictEqual(hooks, present);
  if (!isCurrent) writeSettings({ ...file, settings: { ...file.settings, hooks } });

  const lines = [
    isCurrent ? `${file.path} already has the hooks.` : `Wrote the hooks to ${file.path}.`,
    `They post to ${url.href}`,
    "Start Claude Code with the service's key in REPLYONCE_KEY.",
  ];
  if (file.settings.disableAllHooks) lines.push('No hook runs while "disableAllHooks" is set.');
  printLines(lines);
}

export const connect = new Command("connect")
  .description("Write the service's hooks into Claude Code's settings, and keep what is there")
  .addArgument(new Argument("<host>", "the host to connect").choices(["claude-code"]))
  .option("--settings <file>", "the settings file (default: ~/.claude/settings.json)")
  .option("--url <url>", "the service (default: REPLYONCE_URL, the file's, or the local one)")
  .addOption(dataOption("the local service's data folder"))
  .option("--send-tool <name>", "the tool that sends to your chat, if there is one", toolName)
  .option("--text-field <name>", "that tool's text argument (default: found in each call)")
  .option("--chat-field <name>", "that tool's chat argument (default: found by its name)")
  .addOption(
    new Option("--final-text <how>", "whether users see the text that ends a turn").choices([
      "shown",
      "hidden",
    ]),
  )
  .addOption(
    new Option("--mode <mode>", "observe records decisions, and acts on none").choices([
      "enforce",
      "observe",
    ]),
  )
  .option("--print", "only show the hooks: read and write no settings file")
  .action((_host: string, options: ConnectOptions) => {
    if (options.print) printJson({ hooks: serviceHooks(hookUrl(options)) });
    else install(options);
  });
