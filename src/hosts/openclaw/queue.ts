/**
 * Keeps each session's calls in order. OpenClaw does not await every hook, but a receipt must be
 * stored before the next message is judged.
 */
export class CallQueue {
  readonly #last = new Map<string, Promise<unknown>>();

  async run<T>(session: string, call: () => Promise<T>): Promise<T> {
    const result = (this.#last.get(session) ?? Promise.resolve()).then(call, call);
    this.#last.set(session, result);
    try {
      return await result;
    } finally {
      if (this.#last.get(session) === result) this.#last.delete(session);
    }
  }
}
