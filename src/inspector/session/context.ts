import type { Lookup } from "../../wording/lookup.ts";
import type { Releasable } from "./release.ts";

/** What the view of one entry can look up, and what it can ask the page to do. */
export interface ViewContext {
  session: string;
  lookup: Lookup;
  /** Absent where the key may only read. */
  release?(text: Releasable): void;
}
