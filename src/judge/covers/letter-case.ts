// Letter case may be the correction: "5 MB" after "5 Mb", or "BlueFox42" after "bluefox42".
import type { Passage, Sentence } from "../read/passage.ts";
import type { Word } from "../read/words.ts";

/** Whether a text has a word that the replies have only in another letter case. */
export function changesCase(text: Passage, replies: readonly Passage[]): boolean {
  const said = new Set(replies.flatMap(({ sentences }) => sentences.flatMap(spellingsIn)).flat());
  const lowered = new Set([...said].map((spelling) => spelling.toLowerCase()));
  const isChanged = (spellings: string[]): boolean =>
    spellings.some((one) => lowered.has(one.toLowerCase())) &&
    !spellings.some((one) => said.has(one));
  return text.sentences.some((sentence) => spellingsIn(sentence).some(isChanged));
}

/** The ways in which each word could be written elsewhere. */
function spellingsIn({ words, line }: Sentence): string[][] {
  // A heading's or a table's capitals are a matter of style, as is the one that starts a sentence.
  const isStyled = line.kind === "heading" || line.kind === "row";
  return words.map((word, at) =>
    line.kind !== "code" && (isStyled || at === 0) ? withEitherInitial(word) : [word.written],
  );
}

function withEitherInitial({ written, kind }: Word): string[] {
  if (kind !== "word") return [written];
  const [initial, rest] = [written.charAt(0), written.slice(1)];
  return [initial.toLowerCase() + rest, initial.toUpperCase() + rest];
}
