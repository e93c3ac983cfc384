import { expect, test } from "vitest";
import { limits } from "../../schema/constants.ts";
import { destinations } from "../support/samples.ts";
import { play } from "./play.ts";

const [name] = Object.keys(destinations);
const turnOf = (texts) => texts.map((text) => `<message to="${name}">${text}</message>`).join("");
const items = Array.from({ length: limits.judgedBlocks }, (_, n) => `Crate ${n} is packed.`);

test("blocks past the limit go out unjudged, unless they equal the one before", () => {
  const { end, state } = play();
  const texts = [...items, items.at(-1), "Bye.", "Bye.", "Bye.", items[0]];
  const { deliveries, withheld } = end("r", turnOf(texts));
  expect(deliveries.map(({ text }) => text)).toEqual([...items, "Bye.", items[0]]);
  expect(withheld.map(({ reason }) => reason)).toEqual(Array(3).fill("duplicate"));
  const unjudged = [...state.records.messages.values()].filter(({ rule }) => rule === "not-judged");
  expect(unjudged.map(({ text }) => text)).toEqual(["Bye.", items[0]]);
});
