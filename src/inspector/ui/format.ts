import type { Route } from "../../../schema/message.ts";
import { el, name } from "./dom.ts";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

export function clock(at: string): HTMLElement {
  return el("time", { dateTime: at, title: at }, CLOCK.format(new Date(at)));
}

export function moment(at: string): HTMLElement {
  return el("time", { dateTime: at, title: at }, MOMENT.format(new Date(at)));
}

export function route({ channelType, platformId, threadId }: Route): HTMLElement {
  const thread = threadId !== undefined && [", thread ", name(threadId)];
  return el("span", {}, name(channelType), " ", name(platformId), thread);
}

/** The start of a text. It never ends on half a character. */
export function excerpt(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…`;
}

/** Both ends of a long name, since two paths that begin alike differ at their ends. */
export function withoutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  return excerpt(text, length / 2) + text.slice(-length / 2).replace(/^\p{Cs}/u, "");
}
