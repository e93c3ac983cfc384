import type { Kind } from "./forms.ts";

/** Something that looks like markup. Whether it is, `scan` decides from what surrounds it. */
export interface Tag {
  kind: Kind;
  /** Tags of one name close each other. */
  name: string;
  /** A `lone` tag has no partner: it is `<think/>`, a marker, or a whole passage. */
  role: "opener" | "closer" | "lone";
  start: number;
  end: number;
  /** The name of the chat, where the tag opens a block. */
  to?: string | undefined;
  /** It may well be prose, as "<internal IP>" is, so it is markup only as one of a pair. */
  needsPartner?: boolean | undefined;
  /** It stands like a word in a sentence: "notes go in <internal> tags". */
  isMention?: boolean;
  /** It has backticks right beside it. */
  isQuoted?: boolean;
  /** See `Form`. */
  isGuess?: boolean | undefined;
  /** See `LiteralForm`. */
  endsReasoning?: boolean | undefined;
}

/** Whether a tag belongs to a section that no user sees. */
export function isHiding({ kind }: Tag): boolean {
  return kind === "reasoning" || kind === "context" || kind === "call";
}
