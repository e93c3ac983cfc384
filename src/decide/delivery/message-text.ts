// Splits the text of a `messages` call into what its route may get, and what it may not.
import type { Call } from "../../../schema/call.ts";
import { sameRoute, userAt } from "../../../schema/routes.ts";
import type { WithheldRecord } from "../../../schema/state.ts";
import { findDestination, parseTurn } from "../../text/blocks.ts";
import { cleaning } from "./wording.ts";

/** A piece of the text that is withheld. `to` is where a `release` would send it. */
interface KeptPiece extends Pick<WithheldRecord, "to" | "text"> {
  reason: "unknown-destination" | "model-error" | "private";
}

export interface MessageText {
  text: string;
  hasToken: boolean;
  hasEcho: boolean;
  /** What cleaning hid on a guess. */
  hidden: string[];
  kept: KeptPiece[];
}

/** Cleans a text for a user. A text for another agent is left as it was written. */
export function readMessageText({ body, policy }: Call<"messages">): MessageText {
  const { to, destinations = {} } = body;
  if (!userAt(to)) {
    return { text: body.text, hasToken: false, hasEcho: false, hidden: [], kept: [] };
  }
  const parsed = parseTurn(body.text, cleaning(policy));
  const own: string[] = [];
  const kept: KeptPiece[] = [];
  for (const { name, text } of parsed.blocks) {
    const route = findDestination(destinations, name) ?? (name === to.platformId ? to : null);
    // One call makes one row, so a block for another known chat cannot go out from here either.
    if (route && sameRoute(route, to)) own.push(text);
    else kept.push({ reason: "unknown-destination", to: route, text });
  }
  if (parsed.error) kept.push({ reason: "model-error", to, text: parsed.error });
  // As at the end of a turn, the text beside a block that is sent is a note.
  const notes = own.length > 0 ? [parsed.bare, ...parsed.remarks] : parsed.remarks;
  for (const text of notes) if (text !== "") kept.push({ reason: "private", to, text });
  const text = own.length > 0 ? own.join("\n\n") : parsed.bare;
  const { hasToken, hasEcho, hidden } = parsed;
  return { text, hasToken, hasEcho, hidden, kept };
}
