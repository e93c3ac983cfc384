import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import { type InboundRow, routeOf } from "./rows.ts";

export interface Audience {
  /** Where bare text goes. Absent where that would be a guess. */
  origin?: Route;
  /** Only scheduled tasks are being answered, so bare text is the agent's own notes. */
  scheduled: boolean;
}

/** Works out who a query's result is for, from every inbound message that it might answer. */
export function audienceOf(rows: readonly InboundRow[]): Audience {
  const triggers = rows.filter((row) => row.trigger !== 0);
  const asking = triggers.length > 0 ? triggers : rows;
  const tasks = asking.filter((row) => row.kind === "task");
  if (tasks.length > 0 && tasks.length < asking.length) return { scheduled: false };

  const [first, ...others] = asking.map(routeOf);
  const isOneChat = first && others.every((route) => route && sameRoute(route, first));
  return { origin: isOneChat ? first : undefined, scheduled: tasks.length > 0 };
}
