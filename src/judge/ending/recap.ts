// A real bot's closing text is long: "Sent!", then a summary or a status list, in words of its own.
// Wording alone cannot tell that from news. The fact that the model has only just sent can.
import type { Exchange } from "./exchange.ts";
import { withoutMessageNumbers } from "./notes.ts";
import { type ChatWord, contentOf, isFigure, means, says } from "./reading.ts";

/** A text that shares fewer different words with the answer may be on another subject. */
const SHARED_WORDS = 4;

/** Whether the text goes over an answer that the model's last tool call has sent. */
export function isRecap(exchange: Exchange): boolean {
  const { answers, words } = exchange;
  // What a file holds cannot be compared with the text.
  if (!answers.sendWasLast || answers.hasFiles || answers.areOvertaken) return false;
  if (exchange.length > answers.length) return false;
  const shared = new Map(words.filter((word) => !exchange.isNew(word)).map((w) => [w.stem, w]));
  return contentOf([...shared.values()]) >= SHARED_WORDS && !saysMore(exchange);
}

/** The signs of news that are too plain to be a way of wording the answer. */
function saysMore(exchange: Exchange): boolean {
  const { sentences } = exchange;
  const fresh = exchange.fresh(withoutMessageNumbers(sentences));
  return (
    sentences.some(({ isQuestion, words }) => isQuestion || asksForMore(words, exchange)) ||
    fresh.some(isFigure) ||
    exchange.bringsUp("failure") ||
    exchange.bringsUp("negation") ||
    // "Actually, …" and "By the way, …", but not "we actually start".
    fresh.some((word) => word.opensClause && means(word, "correction")) ||
    sentences.some(({ words, line }) => line.kind === "prose" && means(words[0], "aside"))
  );
}

/** A request needs no question mark: "Please send me your passport number." */
function asksForMore(words: readonly ChatWord[], exchange: Exchange): boolean {
  return means(words[0], "request", "you") && !says(words, "closing") && exchange.added(words) > 1;
}
