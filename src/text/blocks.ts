import type { CleanOptions } from "./clean.ts";
import { withoutEchoes } from "./echoes.ts";
import { isProviderError } from "./provider-errors.ts";
import { scan } from "./scan.ts";
import { tokenRemover, type WithoutTokens } from "./silent.ts";
import { findTags } from "./tags.ts";

export interface Block {
  name: string;
  text: string;
  /** A silent token was taken off this block's text. */
  hasToken: boolean;
}

export interface ParsedTurn {
  blocks: Block[];
  /** The text outside the blocks. */
  bare: string;
  bareHasToken: boolean;
  /** There was a silent token anywhere, even in a block that held nothing else. */
  hasToken: boolean;
  /** What was hidden on a guess. See `ParsedText`. */
  hidden: string[];
  /** The service's own prompt was taken out. It is among the `hidden`. */
  hasEcho: boolean;
  /** The remarks in brackets that came with a silence. The caller keeps them as private. */
  remarks: string[];
  /** The text was nothing but this error of a model's provider. `bare` is then empty. */
  error: string | undefined;
}

/** A turn's `<message>` blocks and the text around them, cleaned. Empty and silent blocks are left out. */
export function parseTurn(text: string, options: CleanOptions): ParsedTurn {
  const removeTokens = tokenRemover(options.silentTokens);
  const { stretches, hidden } = scan(text, findTags(text, options));
  const blocks: (Block & WithoutTokens)[] = [];
  const echoes: string[] = [];
  const forUser = (visible: string): WithoutTokens => {
    const left = withoutEchoes(visible);
    if (left.echoes.length > 0) echoes.push(left.echoes.join("\n"));
    return removeTokens(left.text);
  };
  let outside = "";
  for (const stretch of stretches) {
    if (stretch.to === undefined) outside += stretch.text;
    else blocks.push({ name: stretch.to, ...forUser(stretch.text) });
  }
  const bare = forUser(outside);
  // The prompt that asks for a block shows one, with only "…" in it.
  const empty = echoes.length > 0 ? ["", "…"] : [""];
  const error = blocks.length === 0 && isProviderError(bare.text) ? bare.text : undefined;
  return {
    blocks: blocks.filter((block) => !empty.includes(block.text)),
    bare: error ? "" : bare.text,
    bareHasToken: bare.hasToken,
    hasToken: bare.hasToken || blocks.some((block) => block.hasToken),
    hidden: [...hidden, ...echoes],
    hasEcho: echoes.length > 0,
    remarks: [bare, ...blocks].flatMap(({ remark }) => remark ?? []),
    error,
  };
}

/** The destination of that name, else the only one that differs in case. It never picks between two. */
export function findDestination<T>(
  destinations: Readonly<Record<string, T>>,
  name: string,
): T | undefined {
  const exact = Object.hasOwn(destinations, name) ? destinations[name] : undefined;
  if (exact !== undefined && exact !== null) return exact;
  const wanted = name.toLowerCase();
  const [match, rival] = Object.keys(destinations)
    .filter((key) => key.toLowerCase() === wanted)
    .flatMap((key) => destinations[key] ?? []);
  return rival === undefined ? match : undefined;
}
