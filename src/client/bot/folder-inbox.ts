import { createHash, randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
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
      // Renamed into place, so that a crash never leaves half a message.
      const partial = `${pathOf(key)}.${randomUUID()}.partial`;
      try {
        await writeFile(partial, JSON.stringify(stored), { mode: 0o600, flush: true });
        await rename(partial, pathOf(key));
      } catch (error) {
        await rm(partial, { force: true });
        throw error;
      }
      await syncFolder(folder);
    },
    delete: (key) => rm(pathOf(key), { force: true }),
    async list() {
      const stored: Stored[] = [];
      for (const name of await readdir(folder)) {
        const entry = name.endsWith(".message") && (await readEntry(join(folder, name)));
        if (entry) stored.push(entry);
      }
      return stored.sort((a, b) => a.receivedAt - b.receivedAt).map(({ message }) => message);
    },
  };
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
    const isGone = (error as NodeJS.ErrnoException).code === "ENOENT";
    if (isGone || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
