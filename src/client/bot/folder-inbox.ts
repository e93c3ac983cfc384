import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Inbox, Incoming } from "./types.ts";

interface Stored {
  receivedAt: number;
  message: Incoming;
}

/**
 * An inbox that keeps each message in a file, which only its owner can read. Give each process a
 * folder of its own.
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
      const partial = `${pathOf(key)}.partial`;
      await writeFile(partial, JSON.stringify(stored), { mode: 0o600, flush: true });
      await rename(partial, pathOf(key));
    },
    delete: (key) => rm(pathOf(key), { force: true }),
    async list() {
      const stored: Stored[] = [];
      for (const name of await readdir(folder)) {
        if (name.endsWith(".message"))
          stored.push(JSON.parse(await readFile(join(folder, name), "utf8")));
      }
      return stored.sort((a, b) => a.receivedAt - b.receivedAt).map(({ message }) => message);
    },
  };
}
