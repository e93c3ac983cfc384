// npx tsx test/store/released/write.ts NAME: keeps a small database of this version, and what it
// answers, for `released.test.ts`. Run it once for each release that changes what is stored.
import { copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { databaseFile } from "../../../src/local/folder.ts";
import {
  ANSWER,
  block,
  CHAT,
  destinations,
  FINDINGS,
  NOTE,
  OPS,
  OTHER_FINDINGS,
} from "../../support/samples.ts";
import { keys, scratchFolder, startService } from "../../support/service.ts";

const target = `test/store/released/${process.argv[2]}`;
if (!process.argv[2] || existsSync(`${target}.db`)) throw new Error("Give it a name that is new.");

const calls = [
  ["round-start", { round: "r1", origin: CHAT, inbound: 41 }],
  ["spawn", { run: "told", label: "import", task: "Load the invoices" }],
  ["spawn", { run: "untold", origin: { ...OPS, threadId: "T1" } }],
  ["messages", { id: "m1", to: CHAT, text: FINDINGS, files: ["rejects.csv"], role: "final" }],
  ["messages", { id: "m2", to: CHAT, text: FINDINGS, files: ["rejects.csv"] }],
  ["end-of-turn", { round: "r1", text: NOTE }],
  ["receipts", { id: "m1", state: "delivered", platformMessageId: 900 }],
  ["completion-announce", { run: "told", findings: FINDINGS }],
  ["completion-announce", { run: "untold", findings: OTHER_FINDINGS }],
  ["completion-announce", { run: "unspawned", completion: 2, status: "timeout", origin: CHAT }],
  ["end-of-turn", { round: "r2", destinations, text: block("ops", `Grüße 😀\0 ${ANSWER}`) }],
];

// What format 2 added. These calls have a session of their own, which format 1's fixture lacks.
const fanOutCalls = [
  ["round-start", { round: "r", origin: CHAT, inbound: 7 }],
  ["spawn", { run: "a", group: "g" }],
  ["spawn", { run: "failed", group: "g" }],
  ["spawn", { run: "b", replaces: "failed" }],
  ["spawn", { run: "helper", parent: "a" }],
  ["spawn", { run: "slow", deadlineSeconds: 1 }],
  ["cancel", { runs: ["helper"] }],
  ["messages", { id: "draft", to: CHAT, text: "Looking", payload: { buttons: ["Stop"] } }],
  ["messages", { id: "edit", to: CHAT, text: "Looking now.", operation: "edit", edits: "draft" }],
  ["end-of-turn", { round: "r", text: ANSWER, policy: { maxLength: 30 } }],
  ["completion-announce", { run: "a", findings: FINDINGS }],
  ["completion-announce", { run: "b", findings: OTHER_FINDINGS }],
];

// What format 3 added: a host's name, a line, a streamed draft, a topic, a lease and an apology.
const own = { host: "shop", sender: { id: "first", leaseSeconds: 1 } };
const botCalls = [
  ["end-of-turn", { round: "alert", origin: OPS, text: FINDINGS, topic: "import", host: "shop" }],
  ["round-start", { round: "r", origin: CHAT, inbound: 7 }],
  ["spawn", { run: "leased", leaseSeconds: 1 }],
  ["messages", { id: "draft", to: CHAT, text: "The back", draft: true, ...own }],
  ["receipts", { id: "draft", state: "delivered", platformMessageId: 5 }],
  ["end-of-turn", { round: "r", text: ANSWER, policy: { maxLength: 30 }, ...own }],
  ["end-of-turn", { round: "down", origin: CHAT, interrupted: true, errorText: "Sorry.", ...own }],
  ["cancel", { id: 9, inbound: 8, origin: CHAT }],
];

const data = scratchFolder();
const service = await startService({ data });
const answered = [];
for (const [hook, fields] of calls) {
  const body = { session: "shop", ...fields };
  answered.push({ hook, body, answer: await service.hook(hook, body) });
}
await service.hook(
  "end-of-turn",
  { session: "shop", round: 1, origin: CHAT, text: "Theirs." },
  keys.other,
);
for (const [hook, fields] of fanOutCalls)
  await service.hook(hook, { session: "fan-out", ...fields });
for (const [hook, fields] of botCalls) await service.hook(hook, { session: "bot", ...fields });
const read = {
  fanOut: await service.read("timeline", { session: "fan-out" }),
  bot: await service.read("timeline", { session: "bot" }),
};
for (const route of ["messages", "timeline"]) {
  read[route] = await service.read(route, { session: "shop" });
}
read.sessions = await service.read("sessions");
const { counts } = await service.read("stats");
await service.stop();

copyFileSync(databaseFile(data), `${target}.db`);
writeFileSync(`${target}.json`, `${JSON.stringify({ answered, read, counts }, null, 2)}\n`);
rmSync(data, { recursive: true });
