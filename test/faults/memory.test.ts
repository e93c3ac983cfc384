import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { limits } from "../../schema/constants.ts";
import { bytesOf } from "../../schema/size.ts";
import { migrate } from "../../src/local/migrate.ts";
import { databaseForTest } from "../support/database.ts";
import { block, CHAT, times } from "../support/samples.ts";
import { callsTo, REPLYONCE_KEYS } from "../support/service.ts";
import { sessionOn } from "../support/suite.ts";
import { serveCapped } from "./capped.ts";

async function cappedSession() {
  const { variables } = await databaseForTest();
  await migrate(variables);
  const script = readFileSync("dist/worker/index.js", "utf8");
  return sessionOn(callsTo(await serveCapped(script, { ...variables, REPLYONCE_KEYS })));
}

/** The longest text, two bytes a character in memory, in which no word comes twice. */
function longest(seed) {
  const word = (n) => `ж${(seed * 40_000 + n).toString(36)}${n % 8 === 7 ? "." : ""}`;
  return Array.from({ length: 40_000 }, (_, n) => word(n))
    .join(" ")
    .slice(0, limits.textLength);
}

describe("under a heap of 128 MB", { timeout: 180_000 }, () => {
  test("a Worker that outgrows it is ended, so the cap is real", async () => {
    const greedy = `export class SessionObject {}
      export default { fetch(request) {
        const length = Number(new URL(request.url).search.slice(1));
        return Response.json(Array.from({ length }, () => Array(1e5).fill(0.5)).length);
      } };`;
    const url = await serveCapped(greedy, {});
    expect(await (await fetch(`${url}?50`)).json()).toBe(50);
    await expect(fetch(`${url}?500`)).rejects.toThrow("fetch failed");
  });

  test("the longest findings are judged against a full window of evidence", async () => {
    const { spawn, start, send, complete, end } = await cappedSession();
    await spawn("c");
    await start("r", { announces: ["c"] });
    for (const seed of [1, 2, 3]) await send(seed, longest(seed));
    expect((await complete("c", longest(3))).reason).toBe("already-delivered");
    expect((await complete("c", longest(4), { completion: 2 })).action).toBe("announce");
    const { withheld, deliveries } = await end("r", longest(3), {
      policy: { fallback: "findings" },
    });
    expect(withheld.map(({ evidence }) => evidence)).toEqual([["3"]]);
    expect(deliveries.map(({ source }) => source)).toEqual(["fallback"]);
  });

  test("a turn has the longest lists and thousands of blocks", async () => {
    const { end } = await cappedSession();
    const ids = await times(limits.listLength, (n) => `${n}`.padEnd(limits.idLength, "x"));
    const sent = ids.map((id, n) => ({
      id,
      to: CHAT,
      text: longest(0).slice(n * 300, n * 300 + 1_000),
    }));
    const destinations = Object.fromEntries(ids.map((_, n) => [n, { ...CHAT, threadId: n }]));
    const text = (await times(5_000, (n) => block(n % 500, `No. ${n}`))).join("");
    const answer = await end("r", text, { sent, destinations, announces: ids });
    expect([answer.deliveries.length, answer.snapshotSeq]).toEqual([5_000, 5_500]);
  });

  test("a round lists more findings than memory holds, and the rest wait their turn", async () => {
    const { complete, end, hook } = await cappedSession();
    const runs = await times(200, (n) => n);
    const text = longest(0).slice(10);
    for (const run of runs) await complete(run, `${run} ${text}`, { origin: CHAT, task: text });
    const fitting = Math.floor(limits.pageBytes / bytesOf(text));
    const listed = { announces: runs, policy: { fallback: "findings" } };
    expect((await end("r", "", listed)).deliveries).toHaveLength(fitting);
    expect((await end("next", "", listed)).deliveries).toHaveLength(fitting);
    expect((await hook("outbox", { olderThanSeconds: 0 })).more).toBe(true);
  });
});
