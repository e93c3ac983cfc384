import { attentionKinds } from "../../../schema/constants.ts";
import type { ListedSession, QueryInput } from "../../../schema/reads.ts";
import { sameChat } from "../../../schema/routes.ts";
import { KINDS } from "../../wording/attention.ts";
import { headlines } from "../../wording/headlines.ts";
import { hrefOf } from "../address.ts";
import { badge, type DomChild, el, name } from "../ui/dom.ts";
import { counted, moment, route } from "../ui/format.ts";
import { type ListRow, pagedList, type ReadRows } from "../ui/paged-list.ts";
import { emptyState, loaded } from "../ui/states.ts";
import { currentPlace, type Visit } from "../visit.ts";
import { TONES } from "./attention-row.ts";

type SessionFilter = Pick<QueryInput<"sessions">, "chat" | "q">;

const PAGE = 25;
const CHATS_SHOWN = 3;

/**
 * A session's badges. They show its open attention items and not its counts of failures, because a
 * count stays after the failure has been made good.
 */
function marksOf({ attention, openRound }: ListedSession): DomChild {
  const open = attentionKinds.map((kind) => {
    const { label } = KINDS[kind];
    const count = attention[kind] ?? 0;
    return (
      count > 0 && badge(count > 1 ? `${label} ×${count.toLocaleString()}` : label, TONES[kind])
    );
  });
  return [openRound !== undefined && badge("Round open", "info"), open];
}

function talliesOf({ counts }: ListedSession): DomChild {
  return headlines(counts)
    .filter(({ count }) => count > 0)
    .map(({ id, label, count }) =>
      el("span", { class: `swatch ${id}`, title: label }, `${count.toLocaleString()} ${id}`),
    );
}

/** The chat that was searched for comes first, so that the row shows why it was found. */
function chatsOf({ chats, matchedChat }: ListedSession): DomChild {
  const ordered = matchedChat
    ? [matchedChat, ...chats.filter((one) => !sameChat(one, matchedChat))]
    : chats;
  const shown = ordered.slice(0, CHATS_SHOWN).map((one, index) => [index > 0 && ", ", route(one)]);
  const more = chats.length > CHATS_SHOWN && " and others";
  return chats.length > 0 && el("span", { class: "chats small" }, shown, more);
}

function sessionRow(row: ListedSession): ListRow {
  const { session, activeAt, messages } = row;
  const key = `session-${session}`;
  const link = el(
    "a",
    { id: key, href: hrefOf({ session }) },
    el(
      "span",
      { class: "lines" },
      el("span", { class: "title" }, name(session)),
      chatsOf(row),
      el("span", { class: "muted small" }, counted(messages, "message"), " · ", moment(activeAt)),
    ),
    el("span", { class: "tallies small" }, marksOf(row), talliesOf(row)),
  );
  return { key, element: el("li", {}, link) };
}

function sessionsView(
  visit: Visit,
  remark: string,
  filters: SessionFilter[],
  empty: DomChild,
): HTMLElement {
  const sources = filters.map(
    (filter): ReadRows =>
      async (page) => {
        const { sessions, next } = await visit.api.sessions({ ...filter, ...page });
        return { rows: sessions.map(sessionRow), next };
      },
  );
  return el(
    "section",
    { class: "card sessions" },
    el("header", {}, el("h2", {}, "Sessions", el("small", {}, remark))),
    loaded("the sessions", async () => {
      const list = await pagedList({
        sources,
        pageSize: PAGE,
        shown: currentPlace().sessions,
        onShown: (sessions) => visit.remember({ sessions }),
        moreLabel: "Show more sessions",
        empty,
      });
      return list.view;
    }),
  );
}

export function latestSessionsView(visit: Visit): HTMLElement {
  const empty = emptyState(
    "No sessions yet",
    "One appears when a host calls a hook. To put some examples on a local service, run ",
    [el("code", {}, "npm run demo"), " in a checkout, or "],
    [el("code", {}, "npx replyonce demo"), " where the package is installed."],
  );
  return sessionsView(visit, "latest first", [{}], empty);
}

export function foundSessionsView(visit: Visit, text: string): HTMLElement {
  const help =
    'A chat is found by its whole id, such as "500123" or "telegram 500123", and a session by any part of its name.';
  const empty = emptyState("No session matches", help);
  return sessionsView(visit, "by chat, then by name", [{ chat: text }, { q: text }], empty);
}
