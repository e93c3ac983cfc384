// SQLite answers at once, so a chain of calls to it would never let the host's timers and sockets run.

const waiting: (() => void)[] = [];

function admitNext(): void {
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(admitNext);
}

/**
 * Resolves in a pass of the event loop that no other caller gets. With `setImmediate` alone, a
 * thousand calls that came together would also run together.
 */
export function ownLoopPass(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) setImmediate(admitNext);
  });
}
