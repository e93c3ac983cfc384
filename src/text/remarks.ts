// A model that means to stay silent often says why in brackets, or describes its silence there.
import { blankOut } from "./search.ts";
import type { TokenSpan } from "./tokens.ts";

const OPENS = "([（【";
const CLOSES = ")]）】";
/** Anything but what may stand around the brackets: space, emphasis and punctuation. */
const NOT_FRAME = /[^\s*_.。:,–—-]/;
/** What is left of "[NO_REPLY]" once its token is blanked out, or while it is still streaming. */
const EMPTY_BRACKETS = /[([](?: +[)\]]| *$)/g;

const STAYING = "(?:stay|remain|keep|go|listen|wait|observ|continu|intentional)\\w*";
const SILENT = "(?:silen(?:ce|t|tly)|quiet(?:ly)?)";
const NO_REPLY = "no (?:[\\w-]+ )?(?:reply|response|message)";
const NEEDED = "(?:is )?(?:needed|required|necessary|requested)";
const NOTHING = "nothing(?: (?:new|more|else|further))?(?: for me)?";
/** These say that the model chose not to speak, so whatever follows is its reason. */
const DECISIONS = [
  `${STAYING} (?:in )?${SILENT}`,
  `${NO_REPLY} ${NEEDED}`,
  `${NOTHING} to (?:add|say)`,
  "(?:choosing not to|not|does not|doesn't) (?:reply|respond)(?:ing)?(?! to)|says nothing|end of turn",
];
/** These may also open an answer, as in "(No response, so I called her.)" and "(Silence, 2016)". */
const DESCRIPTIONS = [
  `(?:in )?${SILENT}(?: (?:here|now|for now|reply|\\w+ing))?`,
  `${NO_REPLY}(?: sent| to send)?|no (?:further )?action(?: ${NEEDED})?`,
  `${NOTHING} to (?:do|send|report)(?: here)?|nothing new`,
  "already (?:replied|responded|answered)(?: above)?",
  "no (?:output|content|text)|empty(?: reply| response| message)?",
  "silencio|silêncio|silenzio|stille|schweigen|тишина|молчание|沉默|静默|保持沉默|无需回复|沈黙|無言|침묵",
];
const DESCRIBES_SILENCE = new RegExp(
  `^(?:(?:i|i'll|i'm|am|will|have) ){0,2}(?:(?:${DECISIONS.join("|")})\\b|(?:${DESCRIPTIONS.join("|")})(?:[^\\p{L}\\p{N}]*$| ?[.;…–—。，]| - ))`,
  "iu",
);

interface Brackets {
  /** Where the opening bracket is, and the closing one if it has come. */
  open: number;
  close: number | undefined;
}

/**
 * The remark, where a text is silence with one in brackets: "(Already covered.) NO_REPLY",
 * "(NO_REPLY, nothing new)" or "(silence)". `tokens` are the silent tokens in it.
 */
export function remarkOfSilence(text: string, tokens: readonly TokenSpan[]): string | undefined {
  const rest = blankOut(text, tokens);
  const { open, close } = bracketsOf(rest) ?? {};
  if (open === undefined || close === undefined) return undefined;
  const inside = rest.slice(open + 1, close);
  // A token in the middle of the remark is spoken of: "(Send NO_REPLY to stay quiet.)"
  const [first, last] = [open + 1 + inside.search(WORD), open + 1 + inside.search(LAST_WORD)];
  const isSilence =
    tokens.some(({ start, end }) => (end <= first && text[end] !== "@") || start > last) ||
    DESCRIBES_SILENCE.test(
      inside
        .replace(/[*_([]/g, "")
        .replaceAll("’", "'")
        .trim(),
    );
  return isSilence && WORD.test(inside) ? text.slice(open, close + 1) : undefined;
}

const WORD = /[\p{L}\p{N}]/u;
const LAST_WORD = /[\p{L}\p{N}][^\p{L}\p{N}]*$/u;

/** Whether a text that is still streaming has nothing but tokens outside its first brackets. */
export function mayBecomeRemark(textSoFar: string, tokens: readonly TokenSpan[]): boolean {
  return bracketsOf(blankOut(textSoFar, tokens)) !== undefined;
}

/** The pair of brackets that holds all of a text, if one does. */
function bracketsOf(withoutTokens: string): Brackets | undefined {
  const text = withoutTokens.replace(EMPTY_BRACKETS, (pair) => " ".repeat(pair.length));
  const open = text.search(NOT_FRAME);
  if (open < 0 || !OPENS.includes(text.charAt(open))) return undefined;
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if (OPENS.includes(text.charAt(at))) depth++;
    else if (CLOSES.includes(text.charAt(at)) && --depth === 0) {
      return NOT_FRAME.test(text.slice(at + 1)) ? undefined : { open, close: at };
    }
  }
  return { open, close: undefined };
}
