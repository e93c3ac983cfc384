// Finds a policy's silent tokens in a text. A policy may list 500 tokens of 512 characters, which is
// too much for one regular expression, and too slow to search for one by one. So this is an
// Aho-Corasick automaton: it reads each character once, and builds only the states that it reaches.

export interface Span {
  start: number;
  end: number;
}

export interface FoundTokens {
  /** From left to right. Tokens that overlap share a span. */
  spans: Span[];
  /** Where the end of the text could be the start of a token. Otherwise, the text's length. */
  unfinishedAt: number;
}

/** The characters that were just read, where some spelling starts with them. */
interface State {
  length: number;
  spellings: string[];
  /** The state for the longest proper suffix of these characters. The first state has none. */
  fallback: State | undefined;
  /** The length of the longest spelling that ends here, or 0. */
  matched: number;
  /** For each next character, its state, or the spellings from which to build that state. */
  next: Map<string, State | string[]> | undefined;
}

const BRACKETED = /^[\p{Ps}<].{3,}[\p{Pe}>]$/u;
const MARKDOWN_MARK = /[_*[\]#!<>-]/g;

/** A request cleans many texts with one policy, so the last automaton is kept. */
let last: { tokens: readonly string[]; first: State } | undefined;

export function tokenFinder(tokens: readonly string[]): (text: string) => FoundTokens {
  if (last?.tokens.length !== tokens.length || last.tokens.some((t, i) => t !== tokens[i])) {
    const spellings = [...new Set(tokens.flatMap(spellingsOf))];
    const first = { length: 0, spellings, fallback: undefined, matched: 0, next: undefined };
    last = { tokens: [...tokens], first };
  }
  const { first } = last;
  return (text) => find(fold(text), first);
}

/** A token as it is configured, short of either bracket, and with Markdown's escapes, as in NO\_REPLY. */
function spellingsOf(untrimmed: string): string[] {
  const token = fold(untrimmed.trim());
  if (token === "") return [];
  const forms = BRACKETED.test(token) ? [token, token.slice(1), token.slice(0, -1)] : [token];
  return [...forms, token.replace(MARKDOWN_MARK, "\\$&"), token.replaceAll("_", "\\_")];
}

/** Lower case that keeps every character in its place. Only "İ" would grow, and only "Σ" varies. */
function fold(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

function find(text: string, first: State): FoundTokens {
  const spans: Span[] = [];
  let state = first;
  for (let end = 1; end <= text.length; end++) {
    state = step(state, text.charAt(end - 1));
    if (state.matched === 0) continue;
    let start = end - state.matched;
    while ((spans.at(-1)?.end ?? 0) > start) start = Math.min(start, spans.pop()?.start ?? start);
    spans.push({ start, end });
  }
  return { spans, unfinishedAt: text.length - state.length };
}

function step(from: State, character: string): State {
  for (let state = from; ; state = state.fallback) {
    state.next ??= byNextCharacter(state);
    const next = state.next.get(character);
    if (Array.isArray(next)) {
      const length = state.length + 1;
      const fallback = state.fallback ? step(state.fallback, character) : state;
      const isWhole = next.some((spelling) => spelling.length === length);
      const matched = isWhole ? length : fallback.matched;
      const built = { length, spellings: next, fallback, matched, next: undefined };
      state.next.set(character, built);
      return built;
    }
    if (next) return next;
    if (!state.fallback) return state;
  }
}

function byNextCharacter({ spellings, length }: State): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const spelling of spellings) {
    const group = groups.get(spelling.charAt(length));
    if (group) group.push(spelling);
    else groups.set(spelling.charAt(length), [spelling]);
  }
  return groups;
}
