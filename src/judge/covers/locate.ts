// Finds where the replies say a sentence, word for word.
import type { Passage, Sentence } from "../read/passage.ts";
import { type Fact, factsOf } from "./facts.ts";

/** A run of words, `from` up to but not including `to`, in one sentence of one reply. */
export interface Piece {
  readonly reply: number;
  readonly sentence: Sentence;
  readonly from: number;
  to: number;
}

/** Where the replies say a sentence. It takes several pieces where they break it up. */
export interface Match {
  readonly sentence: Sentence;
  readonly pieces: readonly Piece[];
  readonly start: FactPosition;
  readonly end: FactPosition;
}

interface FactPosition {
  readonly reply: number;
  /** An index into the reply's facts. */
  readonly position: number;
}

/** In repetitive text a sentence could start at any number of places. Only this many are tried. */
const MAX_PLACES = 12;

/** Finds a sentence's facts, in order and unbroken, in the newest reply that has them. */
export function locate(
  facts: readonly Fact[],
  replies: readonly Passage[],
  previous?: Match,
): Match | undefined {
  // Try first to continue from the previous match, so that a sentence which occurs twice is matched
  // at the right occurrence.
  const next = previous && follow(facts, replies, previous.end);
  for (let reply = replies.length - 1; reply >= 0; reply -= 1) {
    const onward = next?.start.reply === reply ? next : undefined;
    if (onward && isSentenceEdge(onward.end, replies)) return onward;
    const starts = startsIn(facts, replies[reply]);
    if (starts.length === 0 && !onward) continue;
    const matches = starts.flatMap((position) => follow(facts, replies, { reply, position }) ?? []);
    const best = matches.find((match) => isWhole(match, replies)) ?? onward ?? matches[0];
    if (best) return best;
  }
  return undefined;
}

/** Whether a match is whole sentences of the replies, and not a part of one. */
export function isWhole({ start, end }: Match, replies: readonly Passage[]): boolean {
  return isSentenceEdge(start, replies) && isSentenceEdge(end, replies);
}

function isSentenceEdge({ reply, position }: FactPosition, replies: readonly Passage[]): boolean {
  const facts = factsAt(replies, reply);
  return facts?.[position]?.sentence !== facts?.[position - 1]?.sentence;
}

/**
 * The positions at which the facts could start in a reply. If the first fact is common there, a
 * rarer one is used to find them.
 */
export function startsIn(facts: readonly Fact[], reply: Passage | undefined): number[] {
  if (!reply) return [];
  const { all, positions } = factsOf(reply);
  const openings = positions.get(facts[0]?.key ?? "") ?? [];
  let [rarest, offset] = [openings, 0];
  for (let at = 1; at < facts.length && rarest.length > 0; at += 1) {
    const found = positions.get(facts[at]?.key ?? "") ?? [];
    if (found.length < rarest.length) [rarest, offset] = [found, at];
  }
  if (rarest.length > 0) return rarest.slice(0, MAX_PLACES).map((position) => position - offset);
  // The reply lacks a fact, so the sentence can only start near its end and run on into the next.
  return openings.slice(-MAX_PLACES).filter((position) => position + facts.length > all.length);
}

/**
 * Matches the facts against the replies from this place on. A match may run across sentences and
 * messages.
 */
function follow(
  facts: readonly Fact[],
  replies: readonly Passage[],
  from: FactPosition,
): Match | undefined {
  const pieces: Piece[] = [];
  let { reply, position } = from;
  let start = from;
  let said = factsAt(replies, reply);
  for (const { key, light } of facts) {
    while (position === said?.length) {
      [reply, position] = [reply + 1, 0];
      said = factsAt(replies, reply);
    }
    const found = said?.[position];
    if (found?.key !== key || !(light.includes(found.light) || found.light.includes(light)))
      return undefined;
    const piece = pieces.at(-1);
    if (!piece) start = { reply, position };
    if (piece?.sentence === found.sentence && piece.reply === reply) piece.to = found.at + 1;
    else pieces.push({ reply, sentence: found.sentence, from: found.at, to: found.at + 1 });
    position += 1;
  }
  const sentence = facts[0]?.sentence;
  return sentence && { sentence, pieces, start, end: { reply, position } };
}

function factsAt(replies: readonly Passage[], index: number): readonly Fact[] | undefined {
  const reply = replies[index];
  return reply && factsOf(reply).all;
}
