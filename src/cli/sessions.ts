import type { ListedSession } from "../../schema/reads.ts";
import { headlines } from "../wording/headlines.ts";
import { afterOption, limitOption, type PageOptions } from "./options.ts";
import { routeName } from "./story.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines, shortTime, table } from "./terminal.ts";

interface SessionsOptions extends TargetOptions, PageOptions {
  chat?: string;
  name?: string;
}

/** The chat that was searched for, else the latest, and how many others there are. */
function chatsCell({ chats, matchedChat }: ListedSession): string {
  const shown = matchedChat ?? chats.at(-1);
  if (!shown) return "-";
  return chats.length > 1 ? `${routeName(shown)} +${chats.length - 1}` : routeName(shown);
}

export const sessions = remoteCommand("sessions")
  .description("List the sessions, the most recently active first")
  .option("--chat <chat>", 'only those that have used this chat: 7001, or "telegram 7001"')
  .option("--name <text>", "only those whose name holds this text")
  .addOption(limitOption())
  .addOption(afterOption())
  .action(async (options: SessionsOptions) => {
    const { chat, name, limit, after } = options;
    const page = await clientOf(options).read.sessions({ chat, q: name, limit, after });
    if (options.json) return printJson(page);
    if (page.sessions.length === 0) {
      return printLines([chat || name ? "No session matches." : "There are no sessions."]);
    }

    const counted = headlines({}).map(({ id }) => id.toUpperCase());
    const headings = [
      "ACTIVE (UTC)",
      "MESSAGES",
      ...counted,
      "ATTENTION",
      "ROUND",
      "CHATS",
      "SESSION",
    ];
    const rows = page.sessions.map((one) => [
      shortTime(one.activeAt),
      one.messages,
      ...headlines(one.counts).map(({ count }) => count),
      Object.values(one.attention).reduce((sum, count) => sum + count, 0),
      one.openRound === undefined ? "-" : "open",
      chatsCell(one),
      one.session,
    ]);
    printLines(table([headings, ...rows]));
    if (page.next) printLines(["", `For more, add --after ${page.next}`]);
  });
