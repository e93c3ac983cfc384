import { describe, expect, test } from "vitest";
import { faults } from "./proxy.ts";
import { ANSWER, origin, team, useService } from "./setup.ts";

const newHost = useService();

describe("runRound", () => {
  test("sends bare text once, and reports the platform's id", async () => {
    const { round, rows } = await newHost();
    const result = await round(async () => ANSWER, {
      send: async () => ({ platformMessageId: 9 }),
    });
    expect(result).toMatchObject({ degraded: false, sent: [{ text: ANSWER, to: origin }] });
    expect(await rows()).toMatchObject([{ state: "delivered", platformMessageId: "9" }]);
  });

  test("sends one of two parallel tool calls, and not the same text again at the end", async () => {
    const { round, texts } = await newHost();
    let results = [];
    await round(async ({ send }) => {
      results = await Promise.all([send({ text: ANSWER }), send({ text: ANSWER })]);
      return ANSWER;
    });
    expect(results).toEqual([{ state: "delivered" }, { state: "withheld", reason: "duplicate" }]);
    expect(texts()).toEqual([ANSWER]);
  });

  test("sends an acknowledgement and the answer, and the same answer in the next turn", async () => {
    const { round, texts } = await newHost();
    await round(async ({ send }) => {
      void send({ text: "On it" });
      return ANSWER;
    });
    await round(async () => ANSWER);
    expect(texts()).toEqual(["On it", ANSWER, ANSWER]);
  });

  describe.each(["up", "down"])("with the service %s", (service) => {
    test("a tool call's id that comes again loses no message, and repeats none", async () => {
      const { round, proxy, texts } = await newHost();
      if (service === "down") proxy.fail(faults.reset);
      const model = async ({ send }) => {
        for (const text of ["On it", ANSWER, "On it", ANSWER]) await send({ id: "call_0", text });
      };
      await round(model);
      await round(model);
      expect(texts()).toEqual(["On it", ANSWER, "On it", ANSWER]);
    });

    test("a failed send that is repeated under its id is not called a duplicate", async () => {
      const { round, proxy } = await newHost();
      if (service === "down") proxy.fail(faults.reset);
      const results = [];
      const model = async ({ send }) => {
        for (const id of [1, 1]) results.push(await send({ id, text: ANSWER }));
      };
      await round(model, { send: async () => ({ state: "failed" }) });
      expect(results).toEqual([{ state: "failed" }, { state: "failed" }]);
    });
  });

  test("routes blocks, and hands back the notice about an unknown name", async () => {
    const { round, received } = await newHost();
    const text = `<message to="team">${ANSWER}</message><message to="boss">Hello</message>`;
    const { notices } = await round(async () => text, { destinations: { team } });
    expect(received).toMatchObject([{ to: team, text: ANSWER }]);
    expect(notices).toEqual([expect.stringContaining("team")]);
  });

  test("runs the model again for a nudge", async () => {
    const { round, received } = await newHost({ policy: { bareText: "nudge" } });
    const model = async ({ nudge }) => (nudge ? `<message to="team">${ANSWER}</message>` : ANSWER);
    await round(model, { destinations: { team } });
    expect(received).toMatchObject([{ to: team, text: ANSWER }]);
  });

  test("does not run the model for an inbound message that was answered", async () => {
    const { round, texts } = await newHost();
    await round(async () => ANSWER, { inbound: 5 });
    const again = await round(async () => "Something else.", { inbound: 5 });
    expect(again.alreadyAnswered).toBe(true);
    expect(texts()).toEqual([ANSWER]);
  });

  test("ends the round when the model throws", async () => {
    const { round, operator, session } = await newHost();
    await expect(round(() => Promise.reject(new Error("overloaded")))).rejects.toThrow(
      "overloaded",
    );
    await expect(operator.strict.roundStart({ session, round: "next" })).resolves.toBeDefined();
  });

  test("runs a turn again whose model threw after half of its answer", async () => {
    const { round, texts } = await newHost();
    const first = "First, the weather: sunny, 21 degrees in Lisbon.";
    const crash = async ({ send }) => {
      await send({ text: first });
      throw new Error("overloaded");
    };
    await expect(round(crash, { inbound: 5 })).rejects.toThrow("overloaded");
    await round(async () => ANSWER, { inbound: 5 });
    expect(texts()).toEqual([first, ANSWER]);
  });

  test("runs a turn again whose send threw", async () => {
    const { round, texts } = await newHost();
    await round(async () => ANSWER, { inbound: 5, send: () => Promise.reject(new Error("reset")) });
    await round(async () => ANSWER, { inbound: 5 });
    expect(texts()).toEqual([ANSWER]);
  });

  test("a subagent answers to the chat of its turn, though another chat has the lock", async () => {
    const { round, client, operator, session, received } = await newHost();
    await operator.roundStart({ session, round: "left-open", origin: team });
    await round(async () => void (await client.spawn({ session, run: "r" })));
    await client.completionAnnounce({ session, run: "r", findings: ANSWER, canHold: false });
    await round(async () => "NO_REPLY", { announces: ["r"] });
    expect(received).toMatchObject([{ to: origin, text: expect.stringContaining("finished") }]);
  });

  test("a subagent answers to the chat of its turn, though another chat's is waiting", async () => {
    const { round, client, session, received } = await newHost();
    let waiting;
    await round(async () => {
      waiting = round(async () => "NO_REPLY", { origin: team, waitSeconds: 25 });
      await client.spawn({ session, run: "r" });
    });
    await waiting;
    await client.completionAnnounce({ session, run: "r", findings: ANSWER });
    await round(async () => "NO_REPLY", { announces: ["r"] });
    expect(received).toMatchObject([{ to: origin, text: expect.stringContaining("finished") }]);
  });

  test("a subagent answers to no chat where turns for two are running", async () => {
    const { round, client, operator, session, received } = await newHost();
    const spawning = async () => void (await client.spawn({ session, run: "r" }));
    await round(async () => void (await round(spawning)), { origin: team });
    const decision = await client.completionAnnounce({ session, run: "r", findings: ANSWER });
    await round(async () => "NO_REPLY", { announces: ["r"] });
    expect([decision.action, received]).toEqual(["announce", []]);
    expect((await operator.read.timeline({ session })).entries).toContainEqual(
      expect.objectContaining({ type: "withheld", text: ANSWER, reason: "no-origin" }),
    );
  });

  test("reports a throw as unknown, a refusal as failed, and goes on sending", async () => {
    const { round, rows } = await newHost();
    const send = async ({ text }) => {
      if (text === "Alpha") throw new Error("socket hang up");
      return text === "Beta" ? { state: "failed", error: "blocked" } : undefined;
    };
    const text = ["Alpha", "Beta", "Gamma"].map((word) => `<message to="team">${word}</message>`);
    const { notices } = await round(async () => text.join(""), { send, destinations: { team } });
    expect((await rows()).map((row) => row.state)).toEqual(["unknown", "failed", "delivered"]);
    expect(notices).toEqual([expect.stringContaining("Beta")]);
  });

  test("hands back a completion that was held during the turn", async () => {
    const { round, client, session } = await newHost();
    const { announces } = await round(async () => {
      await client.spawn({ session, run: "r" });
      await client.completionAnnounce({ session, run: "r", findings: ANSWER });
      return "On it";
    });
    expect(announces).toMatchObject([{ run: "r", prompt: expect.stringContaining(ANSWER) }]);
  });
});

describe("drainOutbox", () => {
  test("sends what a crashed host left, page by page, once", async () => {
    const { client, operator, session, send, texts } = await newHost();
    const words = ["Alpha", "Beta", "Gamma"];
    for (const text of words) await operator.endOfTurn({ session, round: text, origin, text });
    const drain = () => client.drainOutbox({ session, olderThanSeconds: 0, limit: 2, send });
    await drain();
    expect(texts()).toEqual(words);
    expect((await drain()).sent).toEqual([]);
  });

  test("hands back an announce that no round handled, once", async () => {
    const { client, operator, session, send } = await newHost();
    await operator.completionAnnounce({ session, run: "r", origin, findings: ANSWER });
    const drain = () => client.drainOutbox({ session, olderThanSeconds: 0, send });
    expect((await drain()).announces).toMatchObject([{ session, run: "r" }]);
    expect((await drain()).announces).toEqual([]);
  });

  test("spends one offer on an announce, however many pages follow it", async () => {
    const { operator, session, drain, attention } = await newHost();
    const runs = ["a", "b", "c", "d", "e", "f"];
    for (const run of runs)
      await operator.completionAnnounce({ session, run, origin, findings: run });
    const { announces } = await drain({ olderThanSeconds: 0, limit: 1 });
    expect(announces.map(({ run }) => run)).toEqual(runs);
    expect(await attention()).toEqual([]);
  });

  test("hands an announce back again where the model threw on it", async () => {
    const { client, round, session, send } = await newHost();
    const guarded = { origin, finalAnswerWillBeFromParent: true };
    await client.completionAnnounce({ session, run: "r", findings: ANSWER, ...guarded });
    const drain = () => client.drainOutbox({ session, olderThanSeconds: 0, send });
    const { announces } = await drain();
    const crash = () => Promise.reject(new Error("overloaded"));
    await expect(round(crash, { announces: ["r"] })).rejects.toThrow("overloaded");
    expect((await drain()).announces).toMatchObject([{ id: announces[0].id }]);
  });

  test("drops a row that it has sent, and repeats its receipt", async () => {
    const { client, round, proxy, session, send, texts, rows } = await newHost();
    proxy.fail(faults.answer(400, { code: "invalid-request" }), { path: "receipts", times: 1 });
    await round(async () => ANSWER);
    expect(await rows()).toMatchObject([{ state: "pending" }]);
    await client.drainOutbox({ session, olderThanSeconds: 0, send });
    expect(texts()).toEqual([ANSWER]);
    expect(await rows()).toMatchObject([{ state: "delivered" }]);
  });
});

describe("observe mode", () => {
  test("sends the duplicates that the service records as withheld", async () => {
    const { round, texts, operator, session } = await newHost({ mode: "observe" });
    await round(async ({ send }) => {
      await send({ text: ANSWER });
      await send({ text: ANSWER });
      return ANSWER;
    });
    expect(texts()).toEqual([ANSWER, ANSWER, ANSWER]);
    expect(JSON.stringify(await operator.read.timeline({ session }))).toContain("duplicate");
  });

  test("runs the model for a message that was handled", async () => {
    const { round, texts } = await newHost({ mode: "observe" });
    for (const text of [ANSWER, "Good morning."]) await round(async () => text, { inbound: 5 });
    expect(texts()).toEqual([ANSWER, "Good morning."]);
  });

  test("announces a completion that would be skipped, and says so", async () => {
    const { client, session } = await newHost({ mode: "observe" });
    await client.spawn({ session, run: "r", origin });
    await client.messages({ session, id: 1, to: origin, text: ANSWER });
    const decision = await client.completionAnnounce({ session, run: "r", findings: ANSWER });
    expect(decision).toMatchObject({ action: "announce", observed: { action: "skip" } });
    expect(decision.prompt).toBeUndefined();
  });

  test("neither nudges nor falls back, and leaves no lock, pending row or attention item", async () => {
    const policy = { bareText: "nudge" };
    const { client, round, texts, rows, attention, operator, session } = await newHost({
      mode: "observe",
      policy,
    });
    await client.completionAnnounce({ session, run: "r", origin, findings: ANSWER });
    await round(async () => "NO_REPLY", { announces: ["r"] });
    await round(async () => "Good morning.");
    expect(texts()).toEqual(["Good morning."]);
    expect((await rows()).map((row) => row.state)).toEqual(["unknown", "delivered"]);
    expect(await attention()).toEqual([]);
    await expect(operator.strict.roundStart({ session, round: "next" })).resolves.toBeDefined();
  });
});
