// How the service puts other people's text into a prompt, so that it stays data.
import { shorten } from "../text/shorten.ts";

export const NAME_LENGTH = 200;
export const EXCERPT_LENGTH = 8_000;
export const NAMES_LISTED = 20;

export function named(name: string): string {
  return JSON.stringify(shorten(name, NAME_LENGTH));
}

/** What the user has been told, as one text that is short enough for a prompt. */
export function toldExcerpt(replies: readonly string[]): string {
  return shorten(replies.join("\n\n"), EXCERPT_LENGTH);
}

/**
 * Returns a variant of a tag's name, such as "findings-2", that none of the texts contains. A
 * quoted text then cannot close the tag around it.
 */
export function freeTag(tag: string, texts: readonly string[]): string {
  const uses = new RegExp(`(?<=[</])${tag}(-\\d+)?`, "g");
  // Nearly no text names the tag at all, and that is much quicker to find out.
  const naming = texts.map((text) => text.toLowerCase()).filter((text) => text.includes(tag));
  const taken = new Set(naming.flatMap((text) => text.match(uses) ?? []));
  let free = tag;
  for (let n = 1; taken.has(free); n++) free = `${tag}-${n}`;
  return free;
}

export function between(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}

/** Quotes a text, unchanged, between tags that neither it nor the prompt's other texts use. */
export function quote(tag: string, text: string, others: readonly string[] = []): string {
  return between(freeTag(tag, [text, ...others]), text);
}
