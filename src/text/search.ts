/** A stretch of a text. */
export interface Span {
  start: number;
  end: number;
}

/** Whether a sticky pattern matches at that place. */
export function holdsAt(sticky: RegExp, text: string, index: number): boolean {
  sticky.lastIndex = index;
  return sticky.test(text);
}

/** What a sticky pattern matches at that place. */
export function matchAt(sticky: RegExp, text: string, index: number): string | undefined {
  sticky.lastIndex = index;
  return sticky.exec(text)?.[0];
}

export function escapeRegExp(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The first index from `low` that passes the test, else `high`. All that fail it must come first. */
export function firstIndex(low: number, high: number, test: (index: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A binary search. The items that pass the test must all come after those that fail it. */
export function firstWhere<T>(items: readonly T[], test: (item: T) => boolean): T | undefined {
  return items[firstIndex(0, items.length, (index) => test(items[index] as T))];
}
