const TRAILING_COMMA = /,\s*[}\]]/;

/**
 * Why `JSON.parse` refused a text. The parser's own message is left out, since it can quote the
 * text, and that may hold a key or a user's words.
 */
export function jsonFault(text: string, error: unknown): string {
  if (text.trim() === "") return "it is empty";
  const position = /at position (\d+)/.exec(String(error))?.[1];
  const where = position ? ` at character ${Number(position) + 1}` : "";
  const suspects = TRAILING_COMMA.test(text)
    ? "a trailing comma"
    : "a missing quote, comma or bracket, a single or curly quote, a comment or a raw line break";
  return `it has a syntax error${where}. Look for ${suspects}`;
}
