// Installs what is missing, so that `npm start` and `npm test` each work as the only command typed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined);

const { dependencies, devDependencies } = read("package.json");
// npm writes this file last, so an install that was cut short has none.
const isInstalled =
  existsSync("node_modules/.package-lock.json") &&
  Object.entries({ ...dependencies, ...devDependencies }).every(
    ([name, version]) => read(`node_modules/${name}/package.json`)?.version === version,
  );

if (!isInstalled) {
  // No dependency needs its script, and both commands go on to build. `--include=dev` overrides
  // NODE_ENV=production, since the build's tools are needed.
  const install = "npm ci --ignore-scripts --include=dev";
  process.exitCode = spawnSync(install, { shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
}
