import { withoutEchoes } from "./echoes.ts";
import { isProviderError } from "./provider-errors.ts";
import { scan } from "./scan.ts";
import { tokenRemover, type WithoutTokens } from "./silent.ts";
import { findTags } from "./tags.ts";
import type { TagOptions } from "./xml.ts";

export interface CleanOptions extends TagOptions {
  silentTokens: readonly string[];
}

export interface ParsedText {
  /** What is left: "" where nothing is left, or the text is silent. */
  text: string;
  /** A silent token was taken off, or the text was only one. */
  hasToken: boolean;
  /** What was hidden on a guess, such as the rest after an unclosed opener. The caller keeps it. */
  hidden: string[];
}

/**
 * Cleans a text for another agent to read, such as a subagent's findings, and says what was taken
 * out. A remark on a silence and a provider's error stay, since they tell that agent something.
 */
export function parseText(text: string, options: CleanOptions): ParsedText {
  const { remark, ...parsed } = withoutMarkup(text, options);
  return { ...parsed, text: remark ?? parsed.text };
}

/** What a user may see of a text: "" where nothing is left, or it is silent or a provider's error. */
export function clean(text: string, options: CleanOptions): string {
  const visible = withoutEchoes(withoutMarkup(text, options).text).text.trim();
  return isProviderError(visible) ? "" : visible;
}

function withoutMarkup(text: string, options: CleanOptions): ParsedText & WithoutTokens {
  const { stretches, hidden } = scan(text, findTags(text, options));
  const visible = stretches.map((stretch) => stretch.text).join("");
  return { ...tokenRemover(options.silentTokens)(visible), hidden };
}
