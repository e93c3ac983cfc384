// Reads and writes a Claude Code settings file. The file is the user's, so in doubt it is left alone.
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import type { Hooks } from "../hosts/claude-code/settings.ts";

export interface SettingsFile {
  path: string;
  /** As it was read, so that its indentation and line ends can be kept. */
  text: string;
  settings: { hooks?: Hooks | null; disableAllHooks?: unknown };
}

/**
 * Reads a settings file. A missing or empty one has no settings. An invalid one throws, naming the
 * cause.
 */
export function readSettings(path: string): SettingsFile {
  try {
    const bytes = existsSync(path) ? readFileSync(path) : undefined;
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    const settings = JSON.parse(text.trim() || "{}");
    checkShape(settings);
    return { path, text, settings };
  } catch (error) {
    const cause = (error as Error).message.replace(/\.$/, "");
    throw new Error(
      `${path} was not changed, because it cannot be read as JSON settings: ${cause}. ` +
        "Mend it, or add by hand what --print shows.",
    );
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function checkShape(settings: unknown): void {
  if (!isObject(settings)) throw new Error("it must hold one object");
  const hooks = settings.hooks ?? {};
  if (!isObject(hooks)) throw new Error('"hooks" must be an object');
  const isGroup = (group: unknown): boolean => isObject(group) && Array.isArray(group.hooks ?? []);
  for (const [event, groups] of Object.entries(hooks)) {
    if (Array.isArray(groups) && groups.every(isGroup)) continue;
    throw new Error(`"hooks.${event}" must be a list of objects, each with a list in "hooks"`);
  }
}

/**
 * Follows symbolic links, even to a file that does not exist yet, so that a link into a folder of
 * dotfiles stays a link.
 */
function targetOf(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    if (!lstatSync(path, { throwIfNoEntry: false })) return path;
    return targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path)));
  }
}

/** Writes a copy and renames it, so that a full disk cannot leave half a file. */
export function writeSettings({ path, text, settings }: SettingsFile): void {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const json = `${JSON.stringify(settings, null, indent)}\n`;
  const exists = existsSync(path);
  const target = targetOf(path);
  const copy = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(copy, text.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json, {
      mode: 0o600,
    });
    if (exists) chmodSync(copy, statSync(target).mode);
    renameSync(copy, target);
  } finally {
    rmSync(copy, { force: true });
  }
}
