import { userAt } from "../../schema/routes.ts";
import type { Entry } from "../../schema/timeline.ts";
import { lastEntryOf, readBack } from "../client/timeline-range.ts";
import { DEFAULT_FOLDER } from "../local/folder.ts";
import { Lookup } from "../wording/lookup.ts";
import { wholeNumber } from "./options.ts";
import { type StoryOptions, tell } from "./story.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines, programName, shellWord } from "./terminal.ts";

interface TimelineOptions extends TargetOptions {
  last: number;
  full?: boolean;
}

const TEXT_LENGTH = 500;

/**
 * Builds the `release` command to suggest. It names the same service as this command, but never the
 * key.
 */
function releaseCommand(
  session: string,
  { url, data }: TimelineOptions,
): StoryOptions["releaseCommand"] {
  return ({ id, to }) => {
    const words = [
      ...(url ? ["--url", url] : []),
      ...(data === DEFAULT_FOLDER ? [] : ["--data", data]),
      ...(session.startsWith("-") || id.startsWith("-") ? ["--"] : []),
      session,
      id,
    ];
    const route = userAt(to) ? "" : "--channel-type <type> --platform-id <id> ";
    return `${programName()} release ${route}${words.map(shellWord).join(" ")}`;
  };
}

function summaryOf(entries: Entry[]): string {
  const rows = entries.filter((entry) => entry.type === "message");
  const standing = rows.filter((row) => !row.draft && !row.dropped && !row.madeGoodBy);
  const inState = (state: string): number => standing.filter((row) => row.state === state).length;
  const withheld = entries.filter((entry) => entry.type === "withheld" && !entry.releasedAs);
  const counts = [
    `${inState("delivered")} delivered`,
    `${inState("pending")} with no receipt`,
    `${inState("unknown")} in doubt`,
    `${inState("failed")} failed`,
    `${withheld.length} withheld`,
  ];
  return `Shown: ${counts.join(", ")}.`;
}

export const timeline = remoteCommand("timeline")
  .description("Tell what a session sent, what it withheld, and why")
  .argument("<session>", "the session's name, as `sessions` lists it")
  .option("--last <count>", "how many of the newest entries", wholeNumber(1, 100_000), 200)
  .option("--full", `show whole texts, not their first ${TEXT_LENGTH} characters`)
  .action(async (session: string, options: TimelineOptions) => {
    const { read } = clientOf(options);
    const total = await lastEntryOf(read, session);
    if (total === 0) {
      throw new Error(
        `This key's tenant has no session "${session}". To find a chat's, use "replyonce sessions --chat".`,
      );
    }
    const { range, after } = await readBack(read, session, total, options.last);
    const { entries } = range;
    if (options.json) return printJson({ ...range, total });

    const story: StoryOptions = {
      lookup: new Lookup(range),
      textLength: options.full ? Infinity : TEXT_LENGTH,
      releaseCommand: releaseCommand(session, options),
    };
    const count = `${entries.length} ${entries.length === 1 ? "entry" : "entries"}`;
    printLines([
      `Session ${session}: ${after > 0 ? "the last " : ""}${count}. Times are UTC.`,
      "",
      ...entries.flatMap((entry) => tell(entry, story)),
      "",
      summaryOf(entries),
    ]);
  });
