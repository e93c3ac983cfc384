const BREAKS = ["\n\n", "\n", ". ", " "];

/** Cuts a text into parts of at most `maxLength` UTF-16 units, none of them blank. */
export function split(text: string, maxLength: number): string[] {
  const parts: string[] = [];
  let rest = text.trim();
  while (rest !== "") {
    const end = rest.length <= maxLength ? rest.length : cutAt(rest, maxLength);
    parts.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  return parts;
}

function cutAt(text: string, maxLength: number): number {
  const head = text.slice(0, maxLength);
  for (const mark of BREAKS) {
    const index = head.lastIndexOf(mark);
    if (index > 0) return index + 1;
  }
  return /[\ud800-\udbff]$/.test(head) ? maxLength - 1 : maxLength;
}
