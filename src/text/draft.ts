import { parseTurn } from "./blocks.ts";
import type { CleanOptions } from "./clean.ts";

export interface DraftOptions extends CleanOptions {
  /** The model's prompt opens its reasoning, so nothing is shown until the text closes it. */
  startsInReasoning?: boolean | undefined;
}

/** What may be shown of a text that is still streaming. */
export function visibleDraft(textSoFar: string, options: DraftOptions): string {
  const opener = options.startsInReasoning ? "<think>" : "";
  // The last word may grow into a silent token, and a last "<" into a tag.
  const settled = textSoFar.replace(/<[^<>]*$|(?<![^\s>])[^\s>]+$/, "");
  return parseTurn(opener + settled, options).bare;
}
