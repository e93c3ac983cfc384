// Files that only their owner can read, whatever the folder around them allows.
import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  linkSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";

export const PRIVATE = 0o600;

/**
 * Creates a file unless it exists. It is linked into place, so that no process sees half of it,
 * and two that start together end up with the same one.
 */
export function createPrivate(file: string, text: string): void {
  if (existsSync(file)) return;
  const partial = `${file}.${randomUUID()}.partial`;
  try {
    writeFileSync(partial, text, { mode: PRIVATE, flush: true });
    linkSync(partial, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(partial, { force: true });
  }
}

/** For a file that an earlier version, or a restored backup, left open to other users. */
export function makePrivate(file: string): void {
  const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
  if (mode & 0o077) chmodSync(file, mode & 0o700);
}

export function requireWritable(path: string): void {
  accessSync(path, constants.R_OK | constants.W_OK);
}
