// npx tsx test/store/released/troubles/write.ts NAME, in a built checkout of that release: keeps a
// database with a session for each way to miss a reply, for `released-troubles.test.ts`.
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { databaseFile } from "../../../../src/local/folder.ts";
import { ANSWER, block, CHAT, destinations, FINDINGS, OPS } from "../../../support/samples.ts";
import { scratchFolder, startService } from "../../../support/service.ts";

const target = `test/store/released/troubles/${process.argv[2]}.db`;
if (!process.argv[2] || existsSync(target)) throw new Error("Give it a name that is new.");

const start = ["round-start", { round: "r", origin: CHAT, inbound: 41, leaseSeconds: 1 }];
const send = (id) => ["messages", { round: "r", id, to: CHAT, text: ANSWER }];
const end = (more) => [
  "end-of-turn",
  { round: "r", origin: CHAT, destinations, text: "", ...more },
];
const receipt = (id, state) => ["receipts", { id, state }];
const complete = ["completion-announce", { run: "c", origin: OPS, findings: FINDINGS }];
const fourPolls = Array(4).fill(["outbox", { olderThanSeconds: 0 }]);
const staySilent = { text: "NO_REPLY", origin: OPS, announces: ["c"], policy: { sender: "host" } };

const sessions = {
  failed: [start, send("m"), end(), receipt("m", "failed")],
  "failed-in-sent": [end({ sent: [{ id: "m", to: CHAT, text: ANSWER, state: "failed" }] })],
  unknown: [send("m"), ...fourPolls],
  "unknown-destination": [end({ text: block("nobody", ANSWER) })],
  "no-origin": [end({ text: ANSWER, origin: null })],
  undeliverable: [complete, end(staySilent), end({ ...staySilent, attempt: 2 })],
  abandoned: [complete, ...fourPolls],
  unanswered: [start],
  sound: [start, send("m"), receipt("m", "delivered"), end()],
  "sent-again": [
    start,
    send("m"),
    receipt("m", "failed"),
    send("n"),
    receipt("n", "delivered"),
    end(),
  ],
};

const data = scratchFolder();
const service = await startService({ data });
for (const [session, calls] of Object.entries(sessions)) {
  for (const [hook, body] of calls) await service.hook(hook, { session, ...body });
}
await service.stop();
copyFileSync(databaseFile(data), target);
rmSync(data, { recursive: true });
