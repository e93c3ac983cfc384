import { createHash, randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { toJson } from "../transport.ts";
import type { Inbox, Incoming } from "./types.ts";

interface Stored {
  receivedAt: number;
  message: Incoming;
}

/**
 * An inbox that keeps each message in a file, which only its owner can read. Bots and processes may
 * share a folder.
 *
 * @example
 * createBot({ ...options, inbox: folderInbox(".inbox") });
 */
export function folderInbox(folder: string): Inbox {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const pathOf = (key: string): string =>
    join(folder, `${createHash("sha256").update(key).digest("hex")}.message`);

  return {
    async put(key, message) {
      const stored: Stored = { receivedAt: performance.timeOrigin + performance.now(), message };
      const write = (): Promise<void> => writeWhole(pathOf(key), toJson(stored));
      // The `list` of a process that is starting may have removed the partial file.
      await write().catch((error) => (isGone(error) ? write() : Promise.reject(error)));
      await syncFolder(folder);
    },
    delete: (key) => rm(pathOf(key), { force: true }),
    async list() {
      const stored: Stored[] = [];
      for (const name of await readdir(folder)) {
        // A crash in `put` leaves one, which holds a user's text and was never acknowledged.
        if (name.endsWith(".partial")) await rm(join(folder, name), { force: true });
        const entry = name.endsWith(".message") && (await readEntry(join(folder, name)));
        if (entry) stored.push(entry);
      }
      return stored.sort((a, b) => a.receivedAt - b.receivedAt).map(({ message }) => message);
    },
  };
}

/** Renames the file into place, so that a crash never leaves half a message. */
async function writeWhole(file: string, content: string): Promise<void> {
  const partial = `${file}.${randomUUID()}.partial`;
  try {
    await writeFile(partial, content, { mode: 0o600, flush: true });
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}

function isGone(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ENOENT";
}

/** A new file's name survives a power cut only once its folder is synced. Windows cannot do that. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** One entry that is damaged, or that another process has just deleted, must not hide the rest. */
async function readEntry(file: string): Promise<Stored | undefined> {
  try {
    return JSON.parse(await readFile(file, "utf8"));
  } catch (error) {
    if (isGone(error) || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
