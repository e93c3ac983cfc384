// Erased text must be gone from every byte on disk, whichever table or column held it.
import { describe, expect, test } from "vitest";
import { ANSWER, CHAT } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { converse, DAY, inProcess, isOnDisk, moment, onWorkerd, PERIOD } from "./support.ts";

const LEAVER = { channelType: "telegram", platformId: "990011223344" };

describe.each([
  ["npm start", onWorkerd],
  ["openService", inProcess],
])("under %s", (_name, open) => {
  async function setUp() {
    const service = await open();
    const on = sessionOn(service);
    await converse(on, { ...LEAVER, threadId: "topic" }, "zanzibar", "old");
    const left = () => ["zanzibar", LEAVER.platformId].filter((one) => isOnDisk(service, one));
    expect(left()).toHaveLength(2);
    return { service, on, left };
  }

  test("retention erases a session's old text while it stays in use", async () => {
    const { service, on, left } = await setUp();
    const between = await moment();
    await converse(on, CHAT, "quixote", "new");
    await service.sweepAt(between + PERIOD + 7 * DAY);
    expect([left(), isOnDisk(service, "quixote")]).toEqual([[], true]);
    expect((await on.end("next", ANSWER)).deliveries).toHaveLength(1);
  });

  test("retention erases a run's label where nothing else is old enough", async () => {
    const service = await open();
    const on = sessionOn(service);
    await on.spawn("r", { label: "zanzibar", deadlineSeconds: (90 * DAY) / 1000 });
    await service.sweepAt(Date.now() + PERIOD + 8 * DAY);
    expect(isOnDisk(service, "zanzibar")).toBe(false);
    expect(await on.complete("r", ANSWER)).toMatchObject({ action: "announce", origin: CHAT });
  });

  test("erasing a chat leaves only the session's other chat", async () => {
    const { service, on, left } = await setUp();
    await converse(on, CHAT, "quixote", "new");
    // Another chat's round writes to this one twice, and hands out a result of its.
    await on.start("theirs");
    await on.complete("held", "It is in zanzibar.", { origin: LEAVER });
    const block = '<message to="leaver">Off to zanzibar at noon.</message>';
    const ended = await on.end("theirs", block + block, { destinations: { leaver: LEAVER } });
    expect(ended).toMatchObject({ deliveries: [{}], withheld: [{}], announces: [{ run: "held" }] });

    await service.request("DELETE", `/v1/chats?${new URLSearchParams(LEAVER)}`);
    expect([left(), isOnDisk(service, "quixote")]).toEqual([[], true]);
  });

  test("erasing a session leaves nothing", async () => {
    const { service, on, left } = await setUp();
    await service.request("DELETE", `/v1/sessions?session=${on.session}`);
    expect(left()).toEqual([]);
  });
});
