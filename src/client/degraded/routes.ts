import type { Route, RouteInput } from "../../../schema/message.ts";

/** A route as the service would answer it. */
export function toRoute({ channelType, platformId, threadId }: RouteInput): Route {
  const chat = { channelType: String(channelType).toLowerCase(), platformId: String(platformId) };
  const thread = String(threadId ?? "");
  return thread === "" ? chat : { ...chat, threadId: thread };
}

/** Undefined where the chat would be a guess: its id is missing, or a number that was rounded. */
export function exactRoute(route: RouteInput | null | undefined): Route | undefined {
  const id = route?.platformId;
  const isExact = typeof id === "number" ? Number.isSafeInteger(id) : String(id ?? "") !== "";
  return route && isExact ? toRoute(route) : undefined;
}

export function toRoutes(
  named: Record<string, RouteInput | null | undefined>,
): Record<string, Route> {
  const entries = Object.entries(named).flatMap(([name, given]) => {
    const to = exactRoute(given);
    return to ? [[name, to]] : [];
  });
  return Object.fromEntries(entries);
}
