import { scan } from "./scan.ts";
import { tokenRemover } from "./silent.ts";

export interface CleanOptions {
  silentTokens: readonly string[];
  /** False where the host has no `<message>` protocol, so that those tags are plain text. */
  messageTags: boolean;
  /** Names of further tags whose sections are hidden, in any letter case. */
  hiddenTags?: readonly string[] | undefined;
}

export interface ParsedText {
  /** What a user may see: "" where nothing is left, or the text is silent. */
  text: string;
  /** A silent token was taken off, or the text was only one. */
  hasToken: boolean;
  /** What an unclosed opener or an unopened closer hid. That is a guess, so the caller keeps it. */
  hidden: string[];
}

/** Cleans a text, and says what was taken out of it. */
export function parseText(text: string, options: CleanOptions): ParsedText {
  const { stretches, hidden } = scan(text, options.messageTags);
  const visible = stretches.map((stretch) => stretch.text).join("");
  const shown = tokenRemover(options.silentTokens)(visible);
  return { text: shown, hasToken: shown !== visible.trim(), hidden };
}

/** What a user may see of a text: "" where nothing is left, or it is silent. */
export function clean(text: string, options: CleanOptions): string {
  return parseText(text, options).text;
}
