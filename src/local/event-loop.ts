// SQLite answers at once, so a chain of calls to it would never let the host's timers and sockets run.

const waiting: (() => void)[] = [];
/** Whether the caller that was admitted last may still run a transaction in its pass. */
let hasRoom = false;

function admitNext(): void {
  hasRoom = true;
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

/** A call that nobody is waiting behind is decided and committed in one pass. */
export function passForTransaction(): Promise<void> | undefined {
  const mayShare = hasRoom && waiting.length === 0;
  hasRoom = false;
  return mayShare ? undefined : ownLoopPass();
}
