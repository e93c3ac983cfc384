// What a bot tells its model about users' messages.
import { between, freeTag, NAMES_LISTED, named } from "../../decide/quoting.ts";
import type { Incoming } from "./types.ts";

export const EMPTY_NOTICE =
  "Your last answer to this held no text for the user. Answer it now, in plain text.";

/**
 * Says who said what. Each text stands between tags that none of them uses, so that nobody can
 * write a line in another's name.
 */
export function promptOf(messages: readonly Incoming[]): string {
  const texts = messages.map(({ text }) => text);
  const tag = freeTag("said", texts);
  const hasAuthors = messages.some(({ author }) => author);
  return messages
    .map(({ text, author, files }) => {
      const said = hasAuthors ? `${speakerOf(author)} wrote:\n${between(tag, text)}` : text;
      return [said, attachedOf(files)].filter(Boolean).join("\n");
    })
    .join("\n\n");
}

function speakerOf(author: Incoming["author"]): string {
  if (!author) return "Someone";
  // Hosts without types also give only a name, or a string.
  const given = typeof author === "object" ? [author.name, author.id] : [author];
  const [first = "Someone", id] = given
    .filter((one) => (one ?? "") !== "")
    .map((one) => named(String(one)));
  const who = id ? `${first} (id ${id})` : first;
  return author.isBot ? `The bot ${who}` : who;
}

function attachedOf(files: Incoming["files"]): string {
  const names = (files ?? []).slice(0, NAMES_LISTED).map(({ name }) => named(name ?? "file"));
  return names.length > 0 ? `Attached: ${names.join(", ")}` : "";
}
