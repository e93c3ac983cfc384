// Orders of events that the simulator found, each cut down to the calls that matter.
import { describe, expect, test } from "vitest";
import { CHAT, textsOf } from "../support/samples.ts";
import { play, RAW_FALLBACK, START } from "./play.ts";

const FINDINGS = "The Lisbon flight leaves at 09:40 from gate 12.";
const HOTEL = "The Avenida has a double room for 180 euros a night.";

test("a result is announced again where a cancel stops the text that its host was left to send", () => {
  const { call, spawn, complete, start, end, send } = play();
  spawn("run");
  const first = complete("run", FINDINGS);
  start("r1", { announces: ["run"] });
  expect(end("r1", FINDINGS, { policy: { sender: "host" } }).action).toBe("deliver");
  call("cancel", { round: "r1" });

  const stopped = send("m1", FINDINGS, { round: "r1" });
  expect(stopped).toMatchObject({
    reason: "cancelled",
    announces: [{ run: "run", action: "announce" }],
  });
  expect(stopped.announces[0].id).not.toBe(first.id);
  expect(send("m2", "And one more thing.", { round: "r1" }).announces).toBeUndefined();
});

test("a first attempt's text that its host reports late does not answer the nudge that followed it", () => {
  const { spawn, complete, start, end, send } = play();
  const policy = { sender: "host", fallback: "ask" };
  for (const run of ["flight", "hotel"]) spawn(run, { group: "trip" });
  complete("flight", FINDINGS);
  complete("hotel", HOTEL);
  start("r1", { announces: ["flight"] });
  expect(end("r1", FINDINGS, { policy }).action).toBe("nudge");
  send("m1", FINDINGS, { round: "r1" });

  const { withheld } = end("r1", "NO_REPLY", { attempt: 2, policy });
  expect(withheld).toMatchObject([{ reason: "undeliverable", text: HOTEL }]);
});

test("a second round that lists one member of a group does not repeat another", () => {
  const { spawn, complete, start, end, send } = play();
  for (const run of ["flight", "hotel"]) spawn(run, { group: "trip" });
  complete("flight", FINDINGS);
  complete("hotel", HOTEL);
  start("r1", { announces: ["flight"] });
  send("m1", FINDINGS);
  send("m2", HOTEL);
  end("r1", "NO_REPLY");

  start("r2", { announces: ["flight"] });
  expect(send("m3", HOTEL)).toMatchObject({ reason: "duplicate", evidence: ["m2"] });
});

test("word of a timeout does not pass for the result that came just after it", () => {
  const { call, spawn, complete, start, end, wait } = play(RAW_FALLBACK);
  spawn("run", { label: "flight search", deadlineSeconds: 5 });
  wait(6);
  expect(call("outbox", {}).announces).toMatchObject([{ reason: "overdue" }]);
  start("r1", { announces: ["run"] });
  complete("run", FINDINGS);

  const { deliveries } = end("r1", "The flight search ran out of time before it found a seat.");
  expect(deliveries).toMatchObject([{ source: "bare" }, { source: "fallback", text: FINDINGS }]);
});

test("a dead round stays listed as unanswered until a reply goes to its own chat", () => {
  const { state, start, send } = play();
  const listedAt = () => state.records.rounds.get("r1").attentionAt;
  start("r1", { inbound: "5", leaseSeconds: 30 });
  send("m1", HOTEL, { to: { channelType: "slack", platformId: "C9" } });
  expect(listedAt()).toBe(START + 30_000);
  send("m2", FINDINGS);
  expect(listedAt()).toBeNull();
});

test("word of a member that is retried meanwhile does not pass for its sibling's result", () => {
  const { spawn, complete, start, end } = play(RAW_FALLBACK);
  spawn("flight", { group: "trip" });
  spawn("hotel", { group: "trip", label: "hotel search" });
  complete("flight", FINDINGS);
  complete("hotel", "", { status: "error" });
  start("r1", { announces: ["flight"] });
  spawn("hotel-2", { replaces: "hotel" });

  const { deliveries } = end("r1", "The hotel search broke down on the booking site's login page.");
  expect(deliveries).toMatchObject([{ source: "bare" }, { source: "fallback", text: FINDINGS }]);
});

test("an answer to a nudge that only repeats one result does not tell the other", () => {
  const { spawn, complete, start, end } = play();
  const policy = { fallback: "ask", evidence: "delivered" };
  for (const run of ["flight", "hotel"]) spawn(run, { group: "trip" });
  complete("flight", FINDINGS);
  complete("hotel", HOTEL);
  start("r1", { announces: ["flight"] });
  expect(end("r1", FINDINGS, { policy }).action).toBe("nudge");

  const { withheld } = end("r1", FINDINGS, { attempt: 2, policy });
  expect(withheld.at(-1)).toMatchObject({ reason: "untold", text: HOTEL });
});

test("a failed row stays listed where a re-run withheld its own copy because of it", () => {
  const { state, start, send, end, receipt, wait } = play();
  start("r1", { inbound: "5" });
  send("m1", FINDINGS);
  start("r2", { inbound: "5", takeover: true });
  expect(send("m2", FINDINGS).reason).toBe("duplicate");
  wait(1);
  receipt("m1", "failed");
  send("m3", HOTEL);
  end("r2", "NO_REPLY");
  expect(state.records.messages.get("m1").attentionAt).not.toBeNull();
});

test("a failed answer to two messages is not made good by a re-run of only one of them", () => {
  const { state, start, end, receipt, wait } = play();
  start("r1", { inbound: ["1", "2"] });
  const [{ id }] = end("r1", FINDINGS).deliveries;
  receipt(id, "failed");
  wait(1);
  start("r2", { inbound: "2" });
  end("r2", "", { interrupted: true });
  start("r3", { inbound: ["2", "3"] });
  end("r3", HOTEL);
  expect(state.records.messages.get(id).attentionAt).not.toBeNull();
});

test("an apology between two tries does not make the re-run's repeat news", () => {
  const { start, send, end } = play();
  start("r1", { inbound: "1" });
  send("m1", FINDINGS);
  end("r1", "", { interrupted: true });
  start("r2", { inbound: ["1", "2"] });
  const errorText = "Sorry, something went wrong. Please try again.";
  expect(end("r2", "", { interrupted: true, errorText }).deliveries).toHaveLength(1);
  start("r3", { inbound: "1" });
  expect(send("m2", FINDINGS)).toMatchObject({ reason: "duplicate", evidence: ["m1"] });
});

describe("a re-run of a long text whose parts are all on one subject", () => {
  const parts = ["The pump costs 40 euros.", "The pump ships on Monday.", "The pump has no hose."];
  const more = { sender: { id: "a" }, policy: { maxLength: 30 } };

  function afterTwoParts() {
    const session = play();
    session.start("r1", { inbound: "1" });
    const { deliveries } = session.end("r1", parts.join("\n\n"), more);
    for (const [index, { id }] of deliveries.entries()) {
      session.receipt(id, index < 2 ? "delivered" : "unknown");
    }
    session.start("r2", { inbound: "1" });
    return session;
  }

  test("sends only the missing part, as a final text or by a tool", () => {
    const text = parts.join("\n\n");
    expect(textsOf(afterTwoParts().end("r2", text, more))).toEqual([parts[2]]);
    const { next } = afterTwoParts().send("m", text, more);
    expect(next.map((row) => row.text)).toEqual([parts[2]]);
  });

  test("sends a part again where it no longer goes on as it did", () => {
    const changed = [parts[0], "The pump is sold out."];
    expect(textsOf(afterTwoParts().end("r2", changed.join("\n\n"), more))).toEqual(changed);
  });
});

test("a second round for a result may not repeat the fuller of its two tellings", () => {
  const { spawn, complete, end, send } = play({ sender: "host" });
  const full = `${FINDINGS} Ask me if you would like the whole report.`;
  spawn("c");
  complete("c", FINDINGS);
  end("r1", full, { announces: ["c"] });
  send("m1", full, { round: "r1" });
  end("r2", "NO_REPLY", { sent: [{ id: "m2", to: CHAT, text: FINDINGS }] });
  expect(end("r3", full, { announces: ["c"] }).deliveries).toEqual([]);
});

test("a third try repeats nothing, where the second only made up for the first message", () => {
  const { start, send, receipt } = play();
  const hours = "The pharmacy is open until 21:00 tonight.";
  const order = "Your order arrives on Thursday between 9 and 12.";
  start("r1", { inbound: "1" });
  send("m1", hours);
  send("m2", order);
  receipt("m1", "failed");
  start("r2", { inbound: "1", takeover: true });
  expect(send("m3", hours).action).toBe("send");
  start("r3", { inbound: "1", takeover: true });
  expect([send("m4", hours).evidence, send("m5", order).evidence]).toEqual([["m3"], ["m2"]]);
});

test("a failed half of a result is not made good by the other half, which had arrived before", () => {
  const { spawn, send, complete, end, receipt, call, state } = play();
  spawn("c");
  send("m1", FINDINGS);
  complete("c", `${FINDINGS} ${HOTEL}`);
  end("r1", HOTEL, { announces: ["c"] });
  expect(receipt("m1", "failed").announces).toMatchObject([{ reason: "partly-delivered" }]);
  end("r2", "NO_REPLY", { announces: ["c"] });
  expect(state.records.messages.get("m1").attentionAt).not.toBeNull();
  expect(call("release", { id: "m1" })).toMatchObject({ delivery: { text: FINDINGS } });
});
