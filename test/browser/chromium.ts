import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  const found = process.env.CHROMIUM_PATH || onPath;
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM_PATH.");
  return found;
}

/** Playwright turns the back/forward cache off, which no user's browser does. */
export function launchChromium() {
  const ignoreDefaultArgs = ["--disable-back-forward-cache"];
  return chromium.launch({ executablePath: findChromium(), args: OFFLINE, ignoreDefaultArgs });
}
