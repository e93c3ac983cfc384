// How the commands print. Much of the output was written by users and models, so control characters
// are escaped before a terminal sees them.
import { ReplyonceError } from "../client/error.ts";
import { explainFaults } from "../wording/refusals.ts";

/** Matches the characters that a terminal would obey, or that would reorder or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Escapes each unsafe character as JSON would, which also keeps the text on one line. */
export function visible(text: string): string {
  return text.replace(
    UNSAFE,
    (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printLines(lines: string[]): void {
  console.log(lines.map(visible).join("\n"));
}

/**
 * `JSON.stringify` leaves some unsafe characters raw. With those escaped, the JSON still has the
 * same value.
 */
export function printJson(value: unknown): void {
  printLines(JSON.stringify(value, null, 2).split("\n"));
}

export function printFailure(error: unknown): void {
  const faults = error instanceof ReplyonceError ? explainFaults(error.errors) : undefined;
  const message = faults ?? (error instanceof Error ? error.message : String(error));
  console.error(visible(`replyonce: ${message.trim().replaceAll("\n", " ")}`));
  process.exitCode = 1;
}

/** Aligned columns. The last is not padded, so free text belongs there. */
export function table(rows: (string | number)[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, `${cell}`.length);
    }
  }
  return rows.map((row) =>
    row
      .map((cell, column) => `${cell}`.padEnd(column < row.length - 1 ? (widths[column] ?? 0) : 0))
      .join("  "),
  );
}

/** For a command that is meant to be pasted. Whoever needed `npx` for this one needs it again. */
export function programName(): string {
  return process.env.npm_command === "exec" ? "npx replyonce" : "replyonce";
}

/** A word that a shell reads back unchanged, for a command that is meant to be pasted. */
export function shellWord(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  if (visible(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${visible(word.replace(/['\\]/g, "\\$&"))}'`;
}

/** An RFC 3339 time in UTC, to the second. */
export function shortTime(time: string): string {
  return time.slice(0, 19).replace("T", " ");
}
