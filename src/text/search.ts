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

/** Fills the spans with one character, so that every other character keeps its position. */
export function blankOut(text: string, spans: readonly Span[], filler = " "): string {
  const pieces = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end, start) + filler.repeat(end - start),
  );
  return pieces.join("") + text.slice(spans.at(-1)?.end);
}

/**
 * Where a streaming text first matches `whole`, or where its last line may yet grow into one of
 * `starts`. Otherwise, its length.
 */
export function possibleStartAt(text: string, whole: RegExp, starts: readonly string[]): number {
  const start = text.search(whole);
  if (start >= 0) return start;
  const lineStart = text.lastIndexOf("\n") + 1;
  return starts.some((one) => one.startsWith(text.slice(lineStart))) ? lineStart : text.length;
}
