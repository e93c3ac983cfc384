import { scan } from "./scan.ts";
import { tokenRemover } from "./silent.ts";
import { findTags } from "./tags.ts";
import type { TagOptions } from "./xml.ts";

export interface CleanOptions extends TagOptions {
  silentTokens: readonly string[];
}

export interface ParsedText {
  /** What a user may see: "" where nothing is left, or the text is silent. */
  text: string;
  /** A silent token was taken off, or the text was only one. */
  hasToken: boolean;
  /** What was hidden on a guess, such as the rest after an unclosed opener. The caller keeps it. */
  hidden: string[];
}

/** Cleans a text, and says what was taken out of it. */
export function parseText(text: string, options: CleanOptions): ParsedText {
  const { stretches, hidden } = scan(text, findTags(text, options));
  const visible = stretches.map((stretch) => stretch.text).join("");
  return { ...tokenRemover(options.silentTokens)(visible), hidden };
}

/** What a user may see of a text: "" where nothing is left, or it is silent. */
export function clean(text: string, options: CleanOptions): string {
  return parseText(text, options).text;
}
