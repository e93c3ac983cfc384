// Finds the phrases of the word lists among a sentence's words.
import type { Lists } from "../languages/language.ts";
import { normalise } from "./normalise.ts";
import { respell } from "./respell.ts";
import {
  fold,
  isPunctuation,
  isUnspaced,
  LONGEST_REMEMBERED,
  REMEMBERED_TOKENS,
  tokenise,
} from "./tokens.ts";
import type { Word } from "./words.ts";

interface ListedPhrase<Name> {
  readonly name: Name;
  readonly words: readonly string[];
  /** Where the entry has its `*`. */
  readonly wildcard: "start" | "end" | undefined;
  readonly opensClause: boolean;
}

/** The entries that start alike. They are parsed on first use, to keep a cold start short. */
interface PhraseGroup<Name> {
  readonly entries: [entry: string, name: Name][];
  phrases?: ListedPhrase<Name>[];
}

const KEY_LENGTH = 3;
/** At most this many fillers may stand inside one phrase. */
const MAX_FILLERS = 3;
const FIRST_WORD = /[^^ *'-]+/;

/**
 * Returns a function that gives, for each word of a sentence, the names of the lists that match it,
 * alone or as part of a phrase. If `isIdiom` is true of a list, its phrases hide any shorter match
 * inside them.
 */
export function indexPhrases<Name extends string>(
  languages: readonly Lists<Name>[],
  isIdiom: (name: Name) => boolean,
): (words: readonly Word[]) => (Name[] | undefined)[] {
  let groups: Map<string, PhraseGroup<Name>> | undefined;
  const phrasesUnder = (key: string): ListedPhrase<Name>[] => {
    groups ??= groupEntries(languages);
    const group = groups.get(key);
    if (!group) return [];
    group.phrases ??= group.entries.map(parse).sort((a, b) => b.words.length - a.words.length);
    return group.phrases;
  };
  const known = new Map<string, ListedPhrase<Name>[]>();
  const phrasesFrom = (word: string): ListedPhrase<Name>[] => {
    let phrases = known.get(word);
    if (phrases) return phrases;
    phrases = [keyOf(word), endingKeyOf(word)]
      .flatMap(phrasesUnder)
      .filter((one) => fits(one, 0, word));
    if (known.size >= REMEMBERED_TOKENS) known.clear();
    if (word.length <= LONGEST_REMEMBERED) known.set(word, phrases);
    return phrases;
  };
  return (words) => {
    const names = new Array<Name[] | undefined>(words.length);
    let idiomEnd = 0;
    for (let start = 0; start < words.length; start = Math.max(start + 1, idiomEnd)) {
      for (const phrase of phrasesFrom(words[start]?.text ?? "")) {
        const end = endOf(phrase, words, start);
        if (end === undefined || end < idiomEnd) continue;
        if (isIdiom(phrase.name)) idiomEnd = end;
        for (let at = start; at < end; at += 1)
          names[at] = names[at]?.concat(phrase.name) ?? [phrase.name];
      }
    }
    return names;
  };
}

/** The index after the phrase's last word, if the phrase starts at `start`. */
function endOf(
  phrase: ListedPhrase<string>,
  words: readonly Word[],
  start: number,
): number | undefined {
  if (phrase.opensClause && !words[start]?.opensClause) return undefined;
  // The first word is known to fit, since the phrase was looked up by it.
  let at = start + 1;
  for (let offset = 1; offset < phrase.words.length; at += 1) {
    const word = words[at];
    if (!word || word.opensClause) return undefined;
    if (fits(phrase, offset, word.text)) offset += 1;
    else if (!word.isFiller || at - start - offset >= MAX_FILLERS) return undefined;
  }
  return at;
}

function fits({ words, wildcard }: ListedPhrase<string>, offset: number, word: string): boolean {
  const wanted = words[offset] ?? "";
  if (wildcard === "start") return word.endsWith(wanted) && word !== wanted;
  const isStem = wildcard === "end" && offset === words.length - 1;
  return isStem ? word.startsWith(wanted) : word === wanted;
}

function keyOf(word: string): string {
  return word.slice(0, isUnspaced(word) ? 1 : KEY_LENGTH);
}

function endingKeyOf(word: string): string {
  return `*${word.slice(-KEY_LENGTH)}`;
}

function groupEntries<Name extends string>(
  languages: readonly Lists<Name>[],
): Map<string, PhraseGroup<Name>> {
  const groups = new Map<string, PhraseGroup<Name>>();
  for (const [name, list] of languages.flatMap(Object.entries) as [Name, string][]) {
    for (const entry of list.split(/,\s+/)) {
      const first = fold(normalise(FIRST_WORD.exec(entry)?.[0] ?? ""));
      const key = wildcardOf(entry) === "start" ? endingKeyOf(first) : keyOf(first);
      const group = groups.get(key) ?? { entries: [] };
      group.entries.push([entry, name]);
      groups.set(key, group);
    }
  }
  return groups;
}

function parse<Name>([entry, name]: [string, Name]): ListedPhrase<Name> {
  const tokens = tokenise(respell(normalise(entry.replace(/[\^*]/g, ""))));
  const words = tokens.filter((token) => !isPunctuation(token)).map(fold);
  return { name, words, wildcard: wildcardOf(entry), opensClause: entry.startsWith("^") };
}

function wildcardOf(entry: string): ListedPhrase<string>["wildcard"] {
  if (entry.endsWith("*")) return "end";
  return entry.includes("*") ? "start" : undefined;
}
