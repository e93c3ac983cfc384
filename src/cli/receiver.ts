import type { ReceiverStatus } from "../../schema/receiver.ts";
import { clientOf, isFolderAlone, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines } from "./terminal.ts";

/** A data folder holds no settings, so a command that opens one cannot speak for its service. */
export const SETTINGS_UNKNOWN =
  "Only a running service knows its settings. To ask a bot's, give openService a port.";

export function describeReceiver(status: ReceiverStatus): string {
  const { state, since, error, waiting, dropped } = status;
  const counts = `Events waiting: ${waiting}. Dropped as too old: ${dropped}.`;
  return {
    none: "This tenant has no receiver, so no events are pushed.",
    ok: `Events are pushed to the receiver. ${counts}`,
    failing: `It has taken no event since ${since}. ${error} ${counts}`,
    stopped: `It was given up on at ${since}. ${error} ${counts} Fix it, then run "replyonce receiver --resume".`,
  }[state];
}

export const receiver = remoteCommand("receiver")
  .description("Show whether the receiver of pushed events is taking them")
  .option("--resume", "push to it again now, after it was stopped or paused")
  .action(async (options: TargetOptions & { resume?: boolean }) => {
    const client = clientOf(options);
    if (isFolderAlone(options)) throw new Error(SETTINGS_UNKNOWN);
    const status = await (options.resume ? client.resumeReceiver() : client.read.receiver());
    if (options.json) printJson(status);
    else printLines([describeReceiver(status)]);
  });
