// What a session's next turn is told about earlier ones, such as that a send failed.
import type { MessageEntry } from "../../../schema/timeline.ts";
import { Recent } from "../recent.ts";
import type { Sent } from "../sending/types.ts";
import { lastEntryOf, readBack, type TimelineReads } from "../timeline-range.ts";

const NOTICES_KEPT = 10;
/** A notice is for the next turn, so its message is among the session's newest entries. */
const ENTRIES_READ = 100;

export interface Notice {
  text: string;
  /** The id of the failed message that it quotes. */
  failed?: string;
}

export function noticesOf(texts: string[], sent: Sent[]): Notice[] {
  return texts.map((text) => ({ text, failed: sent.findLast((one) => one.notice === text)?.id }));
}

export class Notices {
  readonly #waiting = new Recent<Notice[]>();

  keep(session: string, added: Notice[]): void {
    if (added.length === 0) return;
    // A copy that fails like its original brings the same text.
    const byText = new Map([...this.take(session), ...added].map((one) => [one.text, one]));
    const kept = [...byText.values()].slice(-NOTICES_KEPT);
    this.#waiting.set(session, "notices", kept, kept.map(({ text }) => text).join().length);
  }

  /** Taking them empties the list. */
  take(session: string): Notice[] {
    const taken = this.#waiting.get(session, "notices") ?? [];
    if (taken.length > 0) this.#waiting.set(session, "notices", []);
    return taken;
  }
}

/**
 * Drops the notices of messages that have since been sent again, dismissed or erased. The model
 * would otherwise send a second copy, or bring an erased text back. In doubt, a notice stays.
 */
export async function stillTrue(
  reads: TimelineReads,
  session: string,
  notices: Notice[],
): Promise<Notice[]> {
  if (notices.every(({ failed }) => failed === undefined)) return notices;
  const newest = await lastEntryOf(reads, session)
    .then((last) => readBack(reads, session, last, ENTRIES_READ))
    .catch(() => undefined);
  if (!newest) return notices;
  const rows = newest.range.entries.filter((entry) => entry.type === "message");
  const mayBeFurtherBack = newest.after > 0;
  return notices.filter(({ failed }) => {
    const row = rows.find(({ id }) => id === failed);
    return row ? isStillLost(row) : failed === undefined || mayBeFurtherBack;
  });
}

function isStillLost({ state, madeGoodBy, dismissedAt }: MessageEntry): boolean {
  return state === "failed" && madeGoodBy === undefined && dismissedAt === undefined;
}
