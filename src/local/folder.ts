// The data folder. Every command reads this module, so it loads nothing heavy.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE, requireWritable } from "./private.ts";

export const DEFAULT_FOLDER = ".replyonce";

export function databaseFile(data: string): string {
  return join(data, "replyonce.db");
}

export function unusableFolder(data: string, cause: unknown): Error {
  const { code = "" } = cause as NodeJS.ErrnoException;
  const remedy = ["ENOSPC", "EDQUOT", "EFBIG"].includes(code)
    ? "Its disk is full."
    : "Let this user write to it and its files, or choose another.";
  return new Error(`The data folder ${data} cannot be written (${code}). ${remedy}`, { cause });
}

export function prepareFolder(data: string): void {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    requireWritable(data);
  } catch (cause) {
    throw unusableFolder(data, cause);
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
  try {
    writeFileSync(file, `${JSON.stringify({ url, pid: process.pid })}\n`, { mode: PRIVATE });
  } catch {
    // A full disk must not stop a service that can still read. The commands then open the folder.
  }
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
