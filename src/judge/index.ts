import {
  coverage,
  covers,
  mentions,
  type Passage,
  read,
  sameWording,
} from "../text/coverage/index.ts";
import { isInterim, type Sent, scratchpadEvidence } from "../text/ending/index.ts";
import { sharesWindow } from "../text/window.ts";
import type { Judge, SentText } from "./judge.ts";

/** The service's judge, for one call. */
export function createJudge(): Judge {
  const passages = new Map<string, Passage>();
  const passageOf = (text: string): Passage => {
    const passage = passages.get(text) ?? read(text);
    passages.set(text, passage);
    return passage;
  };
  const sentOf = (reply: SentText): Sent => ({ ...reply, passage: passageOf(reply.text) });
  return {
    covers(text, replies) {
      const evidence = covers(passageOf(text), replies.map(passageOf));
      return evidence && { rule: "covered", evidence };
    },
    told({ findings, subject }, replies) {
      const said = replies.map(({ text }) => passageOf(text));
      const { verdict, evidence, missing } = coverage(passageOf(findings), said, subject);
      return { verdict, rule: verdict, evidence, missing: () => missing };
    },
    ending(bare, replies) {
      const evidence = scratchpadEvidence(passageOf(bare), replies.map(sentOf));
      if (!evidence) return { isScratchpad: false, rule: "no-sign-of-a-note", evidence: [] };
      return { isScratchpad: true, rule: "note", evidence };
    },
    isAnswer: (reply) => !isInterim(sentOf(reply)),
    hasSubstance: (text) => !isInterim(sentOf({ text, kind: "chat", hasFiles: false })),
    saysNothingIsNew: () => false,
    isAgainst: () => true,
    mentions: (reply, label) => mentions(passageOf(reply), label),
    sameWording,
    sharesWindow,
  };
}
