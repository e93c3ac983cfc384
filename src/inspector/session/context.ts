import type { Lookup } from "../words/lookup.ts";
import type { Releasable } from "./release.ts";

/** What an entry's view can know, and ask of the conversation around it. */
export interface Context {
  session: string;
  lookup: Lookup;
  /** Absent where the key may only read. */
  release?(text: Releasable): void;
}
