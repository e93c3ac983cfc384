import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function packageAround(folder: string): string {
  const isRoot = existsSync(join(folder, "package.json")) || dirname(folder) === folder;
  return isRoot ? folder : packageAround(dirname(folder));
}

/** A path in the package that holds this code: replyonce, or a plugin that has bundled it. */
export function packagePath(path: string): string {
  return join(packageAround(dirname(fileURLToPath(import.meta.url))), path || "/");
}
