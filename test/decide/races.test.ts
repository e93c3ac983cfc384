// Orders of events that the simulator found, each cut down to the calls that matter.
import { expect, test } from "vitest";
import { play } from "./play.ts";

const FINDINGS = "The Lisbon flight leaves at 09:40 from gate 12.";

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
