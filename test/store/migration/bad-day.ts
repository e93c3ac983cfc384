// The calls that made `format-1.db`: a bad day, as the release at commit 2ac7e56 stored it.
import { ANSWER, block, CHAT, FINDINGS, OPS, OTHER_FINDINGS } from "../../support/samples.ts";

const offers = Array.from({ length: 4 }, () => ["outbox", { olderThanSeconds: 0 }]);

/** Each session's calls, in order. */
export const badDay = {
  "two-chats": [
    ["round-start", { round: "first", origin: CHAT, inbound: 5 }],
    ["end-of-turn", { round: "first", sent: [{ id: "m", to: CHAT, text: ANSWER }] }],
    ["round-start", { round: "second", origin: OPS, inbound: 5 }],
    ["end-of-turn", { round: "second" }],
  ],
  "re-run": [
    ["round-start", { round: "first", origin: CHAT, inbound: 5 }],
    ["end-of-turn", { round: "first", sent: [{ id: "m", to: CHAT, text: ANSWER }] }],
    ["round-start", { round: "second", origin: CHAT, inbound: 5 }],
    ["end-of-turn", { round: "second" }],
    ["receipts", { id: "m", state: "failed" }],
  ],
  died: [
    ["round-start", { round: "dead", origin: CHAT, inbound: 5, leaseSeconds: 1 }],
    ["spawn", { run: "c" }],
    ["completion-announce", { run: "c", findings: FINDINGS }],
  ],
  abandoned: [
    ["spawn", { run: "c", origin: CHAT }],
    ["completion-announce", { run: "c", findings: OTHER_FINDINGS }],
    ...offers,
  ],
  misaddressed: [["end-of-turn", { round: "r", origin: OPS, text: block("nobody", ANSWER) }]],
  resumed: [
    ["spawn", { run: "c", origin: CHAT }],
    ["completion-announce", { run: "c", completion: 1, findings: FINDINGS }],
    [
      "end-of-turn",
      { round: "r", announces: ["c"], sent: [{ id: "m", to: CHAT, text: FINDINGS }] },
    ],
  ],
};
