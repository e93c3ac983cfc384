import { read as readForEnding } from "../text/coverage/index.ts";
import { isInterim, type Sent, scratchpadEvidence } from "../text/ending/index.ts";
import { covers } from "./covers/covers.ts";
import type { Judge, Result, SentText } from "./judge.ts";
import { createReader } from "./reader.ts";
import { isAgainst } from "./told/against.ts";
import { countOwners } from "./told/marks.ts";
import { told } from "./told/told.ts";
import { sharesWindow } from "./window.ts";
import { bareWords, sameWording } from "./wording.ts";

/** The service's judge, for one call. */
export function createJudge(): Judge {
  const { passageOf, repliesOf } = createReader();
  const wordsOf = remembering(bareWords);
  const ownersOf = remembering((among: readonly Result[]) =>
    countOwners(
      among.map(({ findings }) => findings),
      passageOf,
    ),
  );
  const sentOf = (reply: SentText): Sent => ({ ...reply, passage: readForEnding(reply.text) });
  return {
    covers: (text, replies) => covers(passageOf(text), repliesOf(replies)),
    told({ findings, subject }, replies, among = []) {
      const passages = repliesOf(replies.map(({ text }) => text));
      const said = replies.map((reply, at) => ({
        ...reply,
        passage: passages[at] ?? passageOf(""),
      }));
      const owners = among.length > 1 ? ownersOf(among) : undefined;
      return told(passageOf(findings), passageOf(subject), said, owners);
    },
    ending(bare, replies) {
      const evidence = scratchpadEvidence(readForEnding(bare), replies.map(sentOf));
      if (!evidence) return { isScratchpad: false, rule: "no-sign-of-a-note", evidence: [] };
      return { isScratchpad: true, rule: "note", evidence };
    },
    isAnswer: (reply) => !isInterim(sentOf(reply)),
    hasSubstance: (text) => !isInterim(sentOf({ text, kind: "chat", hasFiles: false })),
    saysNothingIsNew: () => false,
    isAgainst: (later, text) => isAgainst(passageOf(later), passageOf(text)),
    mentions: (reply, label) =>
      wordsOf(label).trim() !== "" && wordsOf(reply).includes(wordsOf(label)),
    sameWording,
    sharesWindow,
  };
}

function remembering<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}
