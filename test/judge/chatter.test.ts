import { describe, expect, test } from "vitest";
import { covers } from "../../src/judge/covers/covers.ts";
import { read } from "../../src/judge/read/passage.ts";

const evidence = (text, ...replies) => covers(read(text), replies.map(read))?.evidence;

describe("around a longer text", () => {
  const REPORT = "The backup finished at 02:14 and the restore test passed. No rows were lost";

  test.each([
    `That explains the quiet night. ${REPORT}. I'll wait for your go-ahead.`,
    `Finally got through! ${REPORT}. (So the fern has to move.)`,
    `Zum Merken:\n- ${REPORT.replace(". ", "\n- ")}`,
    `${REPORT}, so I'd go to bed.`,
    `One more hoop: ${REPORT}.`,
    `Roundup:\n- Rain might arrive at noon\n- ${REPORT}\n- Your sister wants her ladder`,
  ])("chatter is harmless: %s", (reply) => {
    expect(evidence(`${REPORT}.`, reply)).toEqual([0]);
  });

  test.each([
    `Here's what I'll send once it's done. ${REPORT}.`,
    `The helper should come back with this. ${REPORT}.`,
    `If all is well. ${REPORT}.`,
    `A typical report:\n${REPORT}.`,
    `After the fix: ${REPORT}.`,
    `Bob says: ${REPORT}.`,
    `For the fridge door: "${REPORT}."`,
    `All my stocking needs this year is a card that goes: ${REPORT}.`,
    `${REPORT}, except in the EU.`,
    `${REPORT}, per shard.`,
    `${REPORT}. Not really.`,
    `${REPORT}, which I doubt.`,
    `${REPORT}. That's from the other cluster.`,
    `${REPORT}. The helper hasn't replied.`,
    `${REPORT}. The helper is looking into it.`,
    `- ${REPORT}\n- These figures are made up`,
    `Varmuuskopion pitäisi mennä näin: ${REPORT}, toivottavasti.`,
  ])("a sign is not: %s", (reply) => {
    expect(evidence(`${REPORT}.`, reply)).toBeUndefined();
  });

  test("no sign would show in a language that we lack, so nothing is taken for chatter", () => {
    const text = "Varmuuskopio valmistui kello kaksi. Palautustesti onnistui ilman virheitä.";
    expect(evidence(text, `${text} Korjaus, katsoin väärää lokia.`)).toBeUndefined();
  });
});
