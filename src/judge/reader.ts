import { type Passage, type Readings, readWith } from "./read/passage.ts";

/** Reads each text of one call once, within a bound on memory. */
export interface Reader {
  passageOf(text: string): Passage;
  hasRead(text: string): boolean;
  /**
   * Reads replies, oldest first. The oldest are treated as empty once the limit is reached, which
   * errs towards delivery.
   */
  repliesOf(texts: readonly string[]): Passage[];
}

const MAX_REPLY_CHARACTERS = 400_000;
const MAX_KEPT_CHARACTERS = 700_000;

export function createReader(): Reader {
  const passages = new Map<string, Passage>();
  const readings: Readings = new Map();
  let kept = 0;
  const passageOf = (text: string): Passage => {
    const known = passages.get(text);
    if (known) return known;
    kept += text.length;
    if (kept > MAX_KEPT_CHARACTERS) {
      passages.clear();
      readings.clear();
      kept = text.length;
    }
    const passage = readWith(readings, text);
    passages.set(text, passage);
    return passage;
  };
  const repliesOf = (texts: readonly string[]): Passage[] => {
    let room = MAX_REPLY_CHARACTERS;
    const newestFirst = texts.toReversed().map((text) => {
      room -= text.length;
      return passageOf(room >= 0 ? text : "");
    });
    return newestFirst.reverse();
  };
  return { passageOf, repliesOf, hasRead: (text) => passages.has(text) };
}
