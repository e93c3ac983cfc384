const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const POLL_MS = 50;
const firstParent = process.ppid;

/** Resolves once the service is told to stop. Under `npm start`, call it after Miniflare has started. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of SIGNALS) {
      // Miniflare's own listeners exit on the spot, which would leave the database open. Ours
      // stays on, since Ctrl-C can come twice: from the terminal, and passed on by npm.
      process.removeAllListeners(signal).on(signal, () => resolve());
    }
    // npm passes a signal on to its shell, and some shells then die without passing it further.
    if (!["start", "npx"].includes(process.env.npm_lifecycle_event ?? "")) return;
    setInterval(() => {
      if (process.ppid !== firstParent) resolve();
    }, POLL_MS).unref();
  });
}
