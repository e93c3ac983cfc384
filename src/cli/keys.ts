import { Command } from "commander";
import { newBearerKey, newSigningKey } from "../local/keys.ts";
import { jsonOption } from "./options.ts";
import { printJson, printLines } from "./terminal.ts";

interface KeysOptions {
  signing?: boolean;
  read?: boolean;
  tenant?: string;
  json?: boolean;
}

export const keys = new Command("keys")
  .description("Make a new key. It is stored nowhere: add it to REPLYONCE_KEYS")
  .option("--signing", "a Standard Webhooks signing key, in place of a bearer token")
  .option("--read", "a key that may only read, printed as its entry for REPLYONCE_KEYS")
  .option("--tenant <name>", "print a whole REPLYONCE_KEYS value, for this tenant")
  .addOption(jsonOption())
  .action(({ signing, read, tenant, json }: KeysOptions) => {
    const key = signing ? newSigningKey() : newBearerKey();
    if (tenant === "") throw new Error("A tenant needs a name.");
    // Only its entry in REPLYONCE_KEYS makes a key read-only. Print the whole entry, or the bare
    // key would be pasted in and get full access.
    const scoped = read ? { key, scope: "read" } : undefined;
    if (tenant) printLines([JSON.stringify({ [tenant]: [scoped ?? key] })]);
    else if (json) printJson({ type: signing ? "signing" : "bearer", key, ...scoped });
    else printLines([scoped ? JSON.stringify(scoped) : key]);
  });
