import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SIGNING_PREFIX } from "../../schema/constants.ts";
import { unusableFolder } from "./folder.ts";
import { createPrivate, makePrivate } from "./private.ts";

export function newBearerKey(): string {
  return `ro_${randomBytes(24).toString("base64url")}`;
}

export function newSigningKey(): string {
  return `${SIGNING_PREFIX}${randomBytes(32).toString("base64")}`;
}

export function keyFile(data: string): string {
  return join(data, "key");
}

/** The data folder's own key, made on first use. */
export function keptKey(data: string): string {
  const file = keyFile(data);
  try {
    createPrivate(file, `${newBearerKey()}\n`);
    makePrivate(file);
    return readFileSync(file, "utf8").trim();
  } catch (cause) {
    throw unusableFolder(data, cause);
  }
}
