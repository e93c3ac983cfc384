import { sameChat, userAt } from "../../schema/routes.ts";
import type { Draft } from "./draft.ts";
import { valuesOf } from "./state.ts";

const CHATS_ON_SESSION = 20;

/** Records each chat that the session uses for the first time, so that it can be found by chat. */
export function noteChats(draft: Draft): void {
  const { records } = draft.changes;
  const routes = [
    ...[...valuesOf(records, "rounds"), ...valuesOf(records, "runs")].map((one) => one.origin),
    ...[...valuesOf(records, "messages"), ...valuesOf(records, "withheld")].map((one) => one.to),
    ...valuesOf(records, "completions").map((one) => one.description?.origin),
  ];
  for (const route of routes) {
    const { chats } = draft.session;
    const chat = userAt(route);
    if (!chat || chats.some((known) => sameChat(known, chat))) continue;
    const { channelType, platformId } = chat;
    draft.update({ chats: [...chats, { channelType, platformId }].slice(-CHATS_ON_SESSION) });
    // The id may be stored already, which is harmless: inserts into `chats` ignore a conflict.
    draft.add("chats", { id: platformId });
  }
}
