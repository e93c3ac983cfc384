import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { AGENT, ANSWER, CHAT, OPS } from "../support/samples.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const namesIn = ({ sessions }) => sessions.map(({ session }) => session);

let turns = 0;
/** Gives each session a turn, and no two in the same millisecond. */
async function touch(service, names, more = {}) {
  for (const session of names) {
    await sessionOn(service, { session }).end(turns++, ANSWER, more);
    await sleep(2);
  }
}

describe("a search", async () => {
  const service = await serviceForFile();
  const find = async (query) => namesIn(await service.read("sessions", query));

  test("by chat finds each of the tenant's sessions that has used it, in any way", async () => {
    const chat = { channelType: "telegram", platformId: "-1007" };
    const on = (session, key) => sessionOn(service, { session, key });
    await on("asked").start("r", { origin: { ...chat, threadId: 4 } });
    await on("sent").send("m", ANSWER, { to: chat });
    await on("sent").send("n", ANSWER, { to: OPS });
    await on("sent").send("o", ANSWER, { to: AGENT });
    await on("spawned").spawn("c", { origin: chat });
    await on("erased").send("m", ANSWER, { to: chat });
    await service.request("DELETE", "/v1/sessions?session=erased");
    await on("longer id").send("m", ANSWER, { to: { ...chat, platformId: "-10078" } });
    await on("theirs", service.keys.other).send("m", ANSWER, { to: chat });

    expect((await service.read("sessions", { chat: -1007 })).sessions).toMatchObject([
      { session: "spawned", chats: [chat] },
      { session: "sent", chats: [chat, OPS] },
      { session: "asked", chats: [chat] },
    ]);
    expect(await find({ chat: -1007, q: "sen" })).toEqual(["sent"]);
    expect(await find({ chat: "nobody" })).toEqual([]);
  });

  test("by chat finds a session that has since used a great many others", async () => {
    const sent = Array.from({ length: 50 }, (_, id) => ({
      id,
      to: { ...CHAT, platformId: `many-${id}` },
      text: ANSWER,
    }));
    await sessionOn(service, { session: "broadcast" }).end("r", "", { sent });
    expect(await find({ chat: "many-0" })).toEqual(["broadcast"]);
  });

  test("by name ignores letter case, and takes every character as itself", async () => {
    const names = ["Zoë:Ops", "ПРИВЕТ", "50%_off", "a*b?", "[x]^-", 'it\'s \\ "q"', "Straße 😀"];
    await touch(service, [...names, "plain"]);
    const queries = ["ZOË:o", "ривет", "%_", "*b?", "[X]^-", "'s \\ \"", "ßE 😀"];
    for (const [index, q] of queries.entries())
      expect(await find({ q }), q).toEqual([names[index]]);
    for (const q of ["p%n", "p*n", "pl_in", "pl?in", "[p]lain"])
      expect(await find({ q })).toEqual([]);
    expect(await find({ q: "鍵é".repeat(256) })).toEqual([]);
  });
});

describe("paging", () => {
  const names = ["s1", "s2", "s3", "s4", "s5", "s6"];

  async function page(service, query, between) {
    const pages = [await service.read("sessions", query)];
    while (pages.at(-1).next && pages.length < 20) {
      await between(pages.length);
      pages.push(await service.read("sessions", { ...query, after: pages.at(-1).next }));
    }
    expect(pages.at(-1).next).toBeUndefined();
    for (const { sessions } of pages) expect(sessions.length).toBeLessThanOrEqual(query.limit);
    return pages.flatMap(namesIn);
  }

  test.each([
    { limit: 1 },
    { limit: 2 },
    { limit: 3, q: "s" },
    { limit: 2, chat: CHAT.platformId },
  ])("lists the sessions that get a call meanwhile (%j)", async (query) => {
    const service = await serviceForTest();
    await touch(service, names);
    expect(await page(service, query, () => {})).toEqual(names.toReversed());
    const listed = await page(service, query, (n) => n === 1 && touch(service, ["s1", "s2", "s3"]));
    expect(listed.slice(0, 3)).toEqual(["s6", "s5", "s4"]);
    expect(listed.toSorted()).toEqual(names);
  });

  test("ends, with every session, though all get a call between any two pages", async () => {
    const service = await serviceForTest();
    await touch(service, names);
    const listed = await page(service, { limit: 1 }, () => touch(service, names));
    expect(new Set(listed)).toEqual(new Set(names));
  });
});
