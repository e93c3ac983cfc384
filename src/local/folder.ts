// The data folder. Every command reads this module, so it loads nothing heavy.
import { accessSync, constants, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const DEFAULT_FOLDER = ".replyonce";

export function databaseFile(data: string): string {
  return join(data, "replyonce.db");
}

export function prepareFolder(data: string): void {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    accessSync(data, constants.W_OK);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const message = `The data folder ${data} cannot be written (${code}). Choose another with --data.`;
    throw new Error(message, { cause });
  }
}

function addressFile(data: string): string {
  return join(data, "address.json");
}

/**
 * Writes the service's URL into the data folder, where the other commands find it. The returned
 * function undoes that.
 */
export function publishUrl(data: string, url: string): () => void {
  const file = addressFile(data);
  // Another service may be running on this folder. Keep its address, to restore when this one
  // stops.
  const earlier = servedUrl(data) && readFileSync(file);
  writeFileSync(file, `${JSON.stringify({ url, pid: process.pid })}\n`);
  return () => {
    if (servedUrl(data) !== url) return;
    if (earlier) writeFileSync(file, earlier);
    else rmSync(file);
  };
}

/** Where this folder is being served, if it is. */
export function servedUrl(data: string): string | undefined {
  try {
    const { url, pid } = JSON.parse(readFileSync(addressFile(data), "utf8"));
    // Signal 0 only asks whether the process is alive. If it has crashed, another program may have
    // its port.
    process.kill(pid, 0);
    return url;
  } catch {
    return undefined;
  }
}
