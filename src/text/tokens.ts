// Finds a policy's silent tokens in a text. A policy may list 500 tokens of 512 characters, which is
// too much for one regular expression, and too slow to search for one by one. So this is an
// Aho-Corasick automaton: it reads each character once, and builds only the states that it reaches.
import { firstIndex } from "./search.ts";

export interface TokenSpan {
  start: number;
  end: number;
}

export interface FoundTokens {
  /** From left to right. Tokens that overlap share a span. */
  spans: TokenSpan[];
  /** Where the end of the text could be the start of a token. Otherwise, the text's length. */
  unfinishedAt: number;
}

export type Finder = (text: string) => FoundTokens;

/**
 * A state of the automaton. It stands for the characters just read, which are the start of at least
 * one spelling.
 */
interface AutomatonState {
  length: number;
  /** The sorted spellings from `low` up to `high` start with these characters. */
  low: number;
  high: number;
  /** The state for the longest proper suffix of these characters. The first state has none. */
  fallback: AutomatonState | undefined;
  /** The length of the longest spelling that ends here, or 0. */
  matched: number;
}

const BRACKETED = /^[\p{Ps}<].{3,}[\p{Pe}>]$/u;
const MARKDOWN_MARK = /[_*[\]#!<>-]/g;
/** A longer token has one spelling only, which keeps the largest automaton small enough for a worker. */
const LONGEST_VARIED = 64;

/** A request cleans many texts with one policy, so the last automaton is kept. */
let last: { tokens: readonly string[]; find: Finder } | undefined;

export function tokenFinder(tokens: readonly string[]): Finder {
  if (last?.tokens.length !== tokens.length || last.tokens.some((t, i) => t !== tokens[i])) {
    last = { tokens: [...tokens], find: automaton(tokens.flatMap(spellingsOf).sort()) };
  }
  return last.find;
}

/**
 * The ways in which a model may write a token: as it is configured, without one of its brackets, or
 * with Markdown's escapes, as in NO\_REPLY.
 */
function spellingsOf(untrimmed: string): string[] {
  const token = fold(untrimmed.trim());
  if (token === "") return [];
  if (token.length > LONGEST_VARIED) return [token];
  const forms = BRACKETED.test(token) ? [token, token.slice(1), token.slice(0, -1)] : [token];
  return [...forms, token.replace(MARKDOWN_MARK, "\\$&"), token.replaceAll("_", "\\_")];
}

/**
 * Lower-cases a text without changing its length. `toLowerCase` alone would lengthen "İ", and has
 * two results for "Σ".
 */
function fold(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

function automaton(spellings: readonly string[]): Finder {
  const first = { length: 0, low: 0, high: spellings.length, fallback: undefined, matched: 0 };
  /** Each state is kept under its first spelling. A map in every state would take far more memory. */
  const built = spellings.map((): AutomatonState[] => []);

  function step(state: AutomatonState, character: string): AutomatonState {
    const characterOf = (index: number) => spellings[index]?.charAt(state.length) ?? "";
    const low = firstIndex(state.low, state.high, (index) => characterOf(index) >= character);
    if (low === state.high || characterOf(low) !== character) {
      return state.fallback ? step(state.fallback, character) : state;
    }
    const states = built[low] as AutomatonState[];
    const known = states[state.length];
    if (known) return known;

    const length = state.length + 1;
    const high = firstIndex(low, state.high, (index) => characterOf(index) > character);
    const fallback = state.fallback ? step(state.fallback, character) : state;
    const matched = spellings[low]?.length === length ? length : fallback.matched;
    const next = { length, low, high, fallback, matched };
    states[state.length] = next;
    return next;
  }

  return (unfolded) => {
    const text = fold(unfolded);
    const spans: TokenSpan[] = [];
    let state: AutomatonState = first;
    for (let end = 1; end <= text.length; end++) {
      state = step(state, text.charAt(end - 1));
      if (state.matched === 0) continue;
      let start = end - state.matched;
      while ((spans.at(-1)?.end ?? 0) > start) start = Math.min(start, spans.pop()?.start ?? start);
      spans.push({ start, end });
    }
    return { spans, unfinishedAt: text.length - state.length };
  };
}
