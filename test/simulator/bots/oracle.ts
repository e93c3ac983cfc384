// The last word on a chat: every reply once and in order, or else on the attention list.
import type { Entry } from "../../../schema/timeline.ts";
import { only } from "../oracle/records.ts";
import type { World } from "../world/world.ts";
import type { Chat, Line } from "./chats.ts";
import { TENANT } from "./process.ts";

interface Ending {
  chat: Chat;
  lines: Line[];
  entries: Entry[];
  /** One of the bot's processes went on without the service for a time. */
  wasCutOff: boolean;
}

export function checkChat(world: World, ending: Ending): void {
  const { chat, lines } = ending;
  const place = { tenant: TENANT, session: chat.session };
  for (const line of lines) {
    const copies = placesOf(line, ending);
    const detail = `${line.marker} came as messages [${copies}].`;
    if (copies.length === 0) {
      const why = line.isWaived ? "stopped" : (listingOf(line, ending) ?? outageOf(line, ending));
      if (why) world.count("marker", `bot's line is missing, ${why}`);
      else world.fail("every reply of a bot is delivered or listed", detail, place);
    } else if (copies.length === 1) {
      world.count("marker", "bot's line came once");
    } else {
      const why = excuseFor(line, copies.length - 1, ending);
      if (why) world.count("marker", `bot's line is repeated: ${why}`);
      else world.fail("no reply of a bot comes twice", detail, place);
    }
    const overtaken = lines.find((other) => overtakes(line, other, ending));
    if (overtaken) {
      world.fail("a bot's replies come in order", `${detail} ${overtaken.marker} is later.`, place);
    }
  }
}

function placesOf({ marker }: Line, { chat }: Ending): number[] {
  return chat.messages.flatMap(({ text }, index) => (text.includes(marker) ? index : []));
}

function excuseFor(line: Line, extra: number, ending: Ending): string | undefined {
  const drafts = leftDrafts(line, ending);
  if (extra <= line.excuses.length + drafts)
    return line.excuses[0] ?? "its draft was left standing";
  // Even without the service, one process must not repeat one turn's text, but for its draft.
  const isTwoSends = line.posters.size > 1 || line.sayings.length > 1 || line.isStreamed;
  return ending.wasCutOff && isTwoSends ? "a process was cut off from the service" : undefined;
}

/** Drafts that the platform would not edit, or that a later message had moved up the chat. */
function leftDrafts(line: Line, ending: Ending): number {
  const rows = only("message", ending.entries);
  const isLeft = (index: number): boolean => {
    const own = rows.filter(({ platformMessageId }) => platformMessageId === `${index}`);
    const isDraft = own.some(({ draft }) => draft);
    const round = only("round", ending.entries).find(({ id }) => id === own[0]?.round);
    const isUnfinished = round?.state !== "ended" || round.interrupted || round.cancelled;
    const hasRefused = ending.chat.refusedEdits.has(index);
    return isDraft && (hasRefused || (own.length === 1 && Boolean(isUnfinished)));
  };
  return placesOf(line, ending).filter(isLeft).length;
}

/** Whether a line stands above one that was written, every time, before it. */
function overtakes(line: Line, other: Line, ending: Ending): boolean {
  const [ours] = placesOf(line, ending);
  const [theirs] = placesOf(other, ending);
  if (ours === undefined || theirs === undefined || ours >= theirs) return false;
  if (Math.max(...other.sayings) > Math.min(...line.sayings)) return false;
  // A send that outlives its sender's wait for it may arrive at any time.
  const isStray = [line, other].some(({ excuses }) => excuses.length > 0);
  const isOneTurn = line.inbound === other.inbound && line.sayings.length === 1 && !line.label;
  const isOneProcess = new Set([...line.posters, ...other.posters]).size === 1;
  const isInHand = isOneTurn && isOneProcess && !other.isLeft;
  return !isStray && (!ending.wasCutOff || isInHand);
}

/** The two losses that docs/guarantees.md allows an outage. */
function outageOf(line: Line, { lines, entries, wasCutOff }: Ending): string | undefined {
  if (line.holders.some((process) => process.wasCutOff && process.isDead)) {
    return "known only to a process that died in an outage";
  }
  const rounds = only("round", entries).filter(({ inbound }) => inbound.includes(line.inbound));
  // A message that the stop took from the queue never gets a round.
  const isCancelled = rounds.length === 0 || rounds.some(({ cancelled }) => cancelled);
  const hadStop = lines.some(({ isWaived }) => isWaived);
  return wasCutOff && hadStop && isCancelled ? "cancelled by a stop that came late" : undefined;
}

function listingOf(line: Line, { chat, entries }: Ending): string | undefined {
  const listed = entries.filter((entry) => "needsAttention" in entry && entry.needsAttention);
  const holder = listed.find((entry) => JSON.stringify(entry).includes(line.marker));
  if (holder) return `listed as a ${holder.type}`;
  if (only("round", listed).some(({ inbound }) => inbound.includes(line.inbound))) {
    return "listed as unanswered";
  }
  const { label } = line;
  if (!label) return undefined;
  if (chat.messages.some(({ text }) => text.includes(label)))
    return "and its run's failure is told";
  return listed.some((entry) => JSON.stringify(entry).includes(label))
    ? "as is its notice"
    : undefined;
}
