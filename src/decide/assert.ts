/** Stops a call that would break an invariant. The call gets a 500, and stores nothing. */
export function assert(holds: unknown, invariant: string): asserts holds {
  if (!holds) throw new BrokenInvariant(invariant);
}

/** Its message never quotes a call, so it is safe to log. */
export class BrokenInvariant extends Error {
  override readonly name = "BrokenInvariant";
  readonly code: string;

  constructor(invariant: string) {
    super(invariant);
    this.code = invariant;
  }
}
