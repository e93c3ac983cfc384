// Compares routes. This file loads no Zod, so that the client can share it.
import type { Route } from "./message.ts";

export function sameChat(a: Route, b: Route): boolean {
  return a.platformId === b.platformId && a.channelType === b.channelType;
}

export function sameRoute(a: Route, b: Route): boolean {
  return sameChat(a, b) && a.threadId === b.threadId;
}

/** A message with no thread reaches every thread of its chat, but not the other way round. */
export function reaches(to: Route, route: Route): boolean {
  return sameChat(to, route) && (to.threadId === undefined || to.threadId === route.threadId);
}

/** Returns the route if it leads to a person, and undefined if it leads to another agent. */
export function userAt(route: Route | null | undefined): Route | undefined {
  return route && route.channelType !== "agent" ? route : undefined;
}
