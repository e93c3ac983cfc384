import { headlines, sumOf } from "../wording/headlines.ts";
import { explain } from "../wording/reasons.ts";
import { wholeNumber } from "./options.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines, table } from "./terminal.ts";

export const stats = remoteCommand("stats")
  .description("Count the decisions, by reason")
  .option("--days <count>", "how far back the recent counts go", wholeNumber(1, 366), 30)
  .action(async (options: TargetOptions & { days: number }) => {
    const { days } = options;
    const answer = await clientOf(options).read.stats({ days });
    if (options.json) return printJson(answer);

    const { tenant, sessions, counts } = answer;
    const recent = sumOf(answer.hours);
    const recentHeadlines = headlines(recent);
    const byCount = Object.entries(counts).sort(([, a], [, b]) => b - a);
    const rows = [
      ["ALL", days === 1 ? "LAST DAY" : `LAST ${days} DAYS`, "DECISION"],
      ...headlines(counts).map(({ count, label }, index) => [
        count,
        recentHeadlines[index]?.count ?? 0,
        label,
      ]),
      [],
      ...byCount.map(([reason, count]) => [
        count,
        recent[reason] ?? 0,
        `${explain(reason).label} (${reason})`,
      ]),
    ];
    printLines([`Tenant: ${tenant}. Sessions: ${sessions}.`, "", ...table(rows)]);
  });
