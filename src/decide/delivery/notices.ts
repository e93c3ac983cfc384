import type { MessageRecord } from "../../../schema/state.ts";
import { shorten } from "../../text/shorten.ts";
import { EXCERPT_LENGTH, NAMES_LISTED, named, quote } from "../quoting.ts";

export function failedSendNotice({ to, text, files, error }: MessageRecord): string {
  return [
    `Your message to ${named(`${to.channelType} ${to.platformId}`)} never arrived.`,
    text && quote("undelivered", text, [error ?? ""]),
    files.length > 0 && `Its files: ${files.slice(0, NAMES_LISTED).map(named).join(", ")}.`,
    error && `The platform said:\n${quote("error", shorten(error, EXCERPT_LENGTH), [text])}`,
    "Send it again, or in another way, if it still matters.",
  ]
    .filter(Boolean)
    .join("\n");
}
