import { fileURLToPath } from "node:url";

/** A path in the package. Both `src/local` and its bundle, `dist/cli`, are two folders down. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
