import type { AttentionItem, AttentionKind } from "../../schema/attention.ts";
import { whyListed } from "../wording/attention.ts";
import { afterOption, kindOption, limitOption, type PageOptions } from "./options.ts";
import { routeName } from "./story.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines, shortTime, table } from "./terminal.ts";

function kindCell({ kind, reason }: AttentionItem): string {
  return reason ? `${kind} (${reason})` : kind;
}

function rowOf(item: AttentionItem): string[] {
  const { at, to, id, session } = item;
  return [shortTime(at), kindCell(item), to ? routeName(to) : "-", id, session];
}

export const attention = remoteCommand("attention")
  .description("List the places where a user may be missing something, newest first")
  .addOption(kindOption("only items of this kind"))
  .addOption(limitOption())
  .addOption(afterOption())
  .action(async (options: TargetOptions & PageOptions & { kind?: AttentionKind }) => {
    const { kind, limit, after } = options;
    const page = await clientOf(options).read.attention({ kind, limit, after });
    if (options.json) return printJson(page);
    if (page.total === 0) return printLines(["Nothing needs attention."]);

    const counts = Object.entries(page.counts).map(([name, count]) => `${count} ${name}`);
    const summary = `Shown: ${page.items.length} of ${page.total} (${counts.join(", ")}).`;
    if (page.items.length === 0) return printLines([summary]);
    printLines([
      ...table([["SINCE (UTC)", "KIND", "CHAT", "ID", "SESSION"], ...page.items.map(rowOf)]),
      "",
      summary,
      ...new Set(page.items.map((item) => `  ${kindCell(item)}: ${whyListed(item)}`)),
      "",
      "To see what happened: replyonce timeline <session>",
      "To take an item off this list: replyonce dismiss <session> <id> --kind <kind>",
      ...(page.next ? [`For more, add --after ${page.next}`] : []),
    ]);
  });
