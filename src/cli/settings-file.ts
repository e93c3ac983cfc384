// Reads and writes a Claude Code settings file. The file is the user's, so in doubt it is left alone.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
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

/** Only root can give a file away. A user could not read what root made and kept. */
const isRoot = (): boolean => process.geteuid?.() === 0;

/** Makes a folder and its parents, for the owner of the nearest one that exists. */
function ensureFolder(path: string): Stats {
  const present = statSync(path, { throwIfNoEntry: false });
  if (present) return present;
  const parent = ensureFolder(dirname(path));
  mkdirSync(path);
  if (isRoot()) lchownSync(path, parent.uid, parent.gid);
  return parent;
}

/**
 * Writes a copy and renames it, so that a full disk cannot leave half a file. The file keeps its
 * owner, and a new one belongs to its folder's.
 */
export function writeSettings({ path, text, settings }: SettingsFile): void {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const json = `${JSON.stringify(settings, null, indent)}\n`;
  const target = resolve(targetOf(path));
  const present = statSync(target, { throwIfNoEntry: false });
  const owner = present ?? ensureFolder(dirname(target));
  const copy = `${target}.${process.pid}.tmp`;
  // "wx" follows no link, so root cannot be led to overwrite or give away some other file.
  const file = openSync(copy, "wx", 0o600);
  try {
    try {
      writeFileSync(file, text.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json);
      if (isRoot()) fchownSync(file, owner.uid, owner.gid);
      if (present) fchmodSync(file, present.mode);
    } finally {
      closeSync(file);
    }
    renameSync(copy, target);
  } finally {
    rmSync(copy, { force: true });
  }
}
