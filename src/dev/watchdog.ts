// After `kill -9`, this process can stop nothing, and workerd would keep the port for ever. So a
// shell waits beside workerd on a pipe from this process, and kills it when that pipe closes.
import { type ChildProcess, spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { basename } from "node:path";

let isGuarding = false;

function guard(runtime: ChildProcess): void {
  const watchdog = spawn("/bin/sh", ["-c", `read -r _; kill -9 ${runtime.pid}`], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Windows has no such shell, and there a child process ends with its parent anyway.
  watchdog.on("error", () => {});
  // Once workerd is gone, its process id may be given to another program.
  runtime.once("exit", () => watchdog.kill("SIGKILL"));
}

/** From now on, each workerd that this process starts ends with it, however it ends. */
export function guardRuntimes(): void {
  if (isGuarding) return;
  isGuarding = true;
  // Miniflare does not expose the process that it starts, but Node announces every child.
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => {
      if (basename(child.spawnfile).startsWith("workerd")) guard(child);
    });
  });
}
