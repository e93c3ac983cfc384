// A model that means to stay silent often says why in brackets, or describes its silence there.
import { blankOut } from "./search.ts";
import type { TokenSpan } from "./tokens.ts";

const OPENS = "([（【";
const CLOSES = ")]）】";
/** What may stand around the brackets: space, emphasis, a dash and a full stop. */
const NOT_FRAME = /[^\s*_.。–—-]/;

const STAYING =
  "(?:(?:i|i'll|i'm|am|will|in|(?:stay|remain|keep|go|listen|wait|observ|continu|intentional)\\w*) ){0,3}";
const NO_REPLY =
  "no (?:further |additional |new )?(?:reply|response|message|comment|action)(?: (?:is )?(?:needed|required|necessary|requested|sent|to send))?";
/** The first clause of a phrase that describes silence. "(Silent Night)" and "(b)" are answers. */
const DESCRIBES_SILENCE = new RegExp(
  `^(?:${[
    `${STAYING}(?:silen(?:ce|t|tly)|quiet(?:ly)?)(?: (?:here|now|for now|\\w+ing))?`,
    NO_REPLY,
    "nothing(?: (?:new|more|else|further))?(?: for me)? to (?:add|say|send|report)(?: here)?",
    "(?:not|does not|doesn't) (?:reply|respond)(?:ing)?|says nothing|empty (?:reply|response|message)",
    // What hosts write for a text that is empty.
    "no (?:output|content)$|empty$",
    "end of turn|already (?:replied|responded|answered)(?: above)?",
    "silencio|silêncio|silenzio|stille|schweigen|тишина|молчание|沉默|静默|保持沉默|无需回复|沈黙|無言|침묵",
  ].join("|")})\\s*(?:$|[.,;:!…–—。，]|- )`,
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
    tokens.some(({ start, end }) => end <= first || start > last) ||
    DESCRIBES_SILENCE.test(inside.replace(/[*_]/g, "").replaceAll("’", "'").trim());
  return isSilence && WORD.test(inside) ? text.slice(open, close + 1) : undefined;
}

const WORD = /[\p{L}\p{N}]/u;
const LAST_WORD = /[\p{L}\p{N}][^\p{L}\p{N}]*$/u;

/** Whether a text that is still streaming has nothing but tokens outside its first brackets. */
export function mayBecomeRemark(textSoFar: string, tokens: readonly TokenSpan[]): boolean {
  return bracketsOf(blankOut(textSoFar, tokens)) !== undefined;
}

/** The pair of brackets that holds all of a text, if one does. */
function bracketsOf(text: string): Brackets | undefined {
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
