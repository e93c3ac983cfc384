const WINDOW = 60;

/** Whether two texts, lower-cased and with white space collapsed, share a run of 60 characters. */
export function sharesWindow(a: string, b: string): boolean {
  const [shorter, longer] = a.length <= b.length ? [a, b] : [b, a];
  const seen = new Set(windows(shorter));
  if (seen.size === 0) return false;
  for (const window of windows(longer)) if (seen.has(window)) return true;
  return false;
}

function* windows(text: string): Generator<string> {
  const plain = text.toLowerCase().replace(/\s+/g, " ").trim();
  for (let start = 0; start + WINDOW <= plain.length; start++) {
    yield plain.slice(start, start + WINDOW);
  }
}
