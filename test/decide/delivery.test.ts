import { describe, expect, test } from "vitest";
import { limits } from "../../schema/constants.ts";
import { ANSWER, CHAT, FINDINGS, OPS, OTHER_FINDINGS, textsOf } from "../support/samples.ts";
import { play } from "./play.ts";

describe("an edit", () => {
  const edit = { operation: "edit", edits: "m" };

  function told() {
    const session = play();
    session.spawn("c");
    session.send("m", FINDINGS);
    expect(session.complete("c", FINDINGS).action).toBe("skip");
    return session;
  }

  test("that takes a result away makes it owed again", () => {
    expect(told().send("e", ANSWER, edit).announces).toMatchObject([
      { run: "c", action: "announce" },
    ]);
  });

  test("that only adds to it does not", () => {
    expect(told().send("e", `${FINDINGS}\n\n${ANSWER}`, edit).announces).toBeUndefined();
  });

  test("from another chat is ignored", () => {
    expect(told().send("e", ANSWER, { ...edit, to: OPS }).announces).toBeUndefined();
  });

  test("that told a result and then fails makes it owed again", () => {
    const { spawn, send, complete, receipt } = play();
    spawn("c");
    send("m", "Looking.");
    send("e", FINDINGS, edit);
    expect(complete("c", FINDINGS).evidence).toEqual(["m", "e"]);
    expect(receipt("e", "failed").announces).toMatchObject([{ run: "c", action: "announce" }]);
  });
});

describe("a text in parts", () => {
  const policy = { maxLength: 90 };
  const whole = `${FINDINGS}\n\n${OTHER_FINDINGS}`;

  test("tells a result as a whole, and any part's failure takes that back", () => {
    const { spawn, end, complete, receipt } = play();
    spawn("c");
    const { deliveries } = end("r", whole, { policy });
    const evidence = deliveries.map(({ id }) => id);
    expect(complete("c", whole)).toMatchObject({ action: "skip", evidence });
    expect(receipt(deliveries[1].id, "failed").announces).toHaveLength(1);
  });

  test("is re-run from its first missing part", () => {
    const { start, end, receipt } = play();
    start(1, { inbound: 7 });
    const [first, second] = end(1, whole, { policy }).deliveries;
    receipt(first.id, "delivered");
    receipt(second.id, "failed");
    expect(start(2, { inbound: 7 }).inboundState).toBe("retry");
    expect(textsOf(end(2, whole, { policy }))).toEqual([OTHER_FINDINGS]);
  });

  test("keeps its order while a part waits for its retry", () => {
    const { end, receipt, outbox, wait } = play();
    const [first] = end("r", whole, { policy }).deliveries;
    receipt(first.id, "retry", { afterSeconds: 30 });
    expect(outbox().deliveries).toEqual([]);
    wait(30);
    expect(textsOf(outbox())).toEqual([FINDINGS, OTHER_FINDINGS]);
  });
});

describe("a `retry` receipt", () => {
  test("is a replay until the row is offered again, and the tenth is a failure", () => {
    const { send, receipt, outbox } = play();
    send("m", ANSWER);
    for (let n = 1; n < limits.retries; n++) {
      expect(receipt("m", "retry")).toMatchObject({ state: "pending", replayed: false });
      expect(receipt("m", "retry").replayed).toBe(true);
      expect(textsOf(outbox({ olderThanSeconds: 600 }))).toEqual([ANSWER]);
    }
    expect(receipt("m", "retry")).toMatchObject({ state: "failed", notice: expect.any(String) });
  });

  test("never undoes a delivery", () => {
    const { send, receipt, outbox } = play();
    send("m", ANSWER);
    receipt("m", "delivered");
    expect(receipt("m", "retry").state).toBe("delivered");
    expect(outbox().deliveries).toEqual([]);
  });
});

test("a poll that is repeated gets its entries again, and spends no offer", () => {
  const { send, spawn, complete, outbox, wait } = play();
  send("m", ANSWER);
  spawn("c");
  complete("c", FINDINGS);
  wait(61);
  for (let n = 0; n < 2 * limits.offers; n++) {
    expect(outbox({ olderThanSeconds: 60, poll: "p" })).toMatchObject({
      deliveries: [{ id: "m" }],
      announces: [{ run: "c" }],
    });
  }
  expect(outbox({ olderThanSeconds: 60, poll: "q" })).toMatchObject({
    deliveries: [],
    announces: [],
  });
});

describe("an inbound message", () => {
  test("stays handled however often it is delivered again", () => {
    const { start, end } = play();
    start(0, { inbound: 7 });
    end(0, "👍");
    for (let round = 1; round < 50; round++) {
      expect(start(round, { inbound: 7 }).inboundState).toBe("handled");
      end(round, "");
    }
  });

  test("is handled only as a whole list", () => {
    const { start, end } = play();
    start(1, { inbound: [7, 8] });
    end(1, ANSWER);
    expect(start(2, { inbound: [8, 9] }).inboundState).toBe("new");
    end(2, "");
    expect(start(3, { inbound: 8 }).inboundState).toBe("handled");
  });

  test("gets its twin's answer where the first answer failed", () => {
    const { end, receipt } = play();
    receipt(end(1, ANSWER, { inbound: 7 }).deliveries[0].id, "failed");
    expect(textsOf(end(2, OTHER_FINDINGS, { inbound: 7 }))).toEqual([OTHER_FINDINGS]);
  });

  test("that a twin has answered still lets a listed result through", () => {
    const { spawn, complete, end } = play();
    spawn("c");
    complete("c", FINDINGS);
    end(1, ANSWER, { inbound: 7 });
    const { deliveries } = end(2, FINDINGS, { inbound: 7, announces: ["c"] });
    expect(deliveries).toMatchObject([{ to: CHAT, text: FINDINGS, source: "bare" }]);
  });
});
