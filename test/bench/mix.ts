// What a host sends: turns of three kinds, with the texts of the judges' cases, in many languages.
// A caller is a generator. It yields `[hook, body]`, and is given the answer.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

function casesOf(name) {
  const lines = readFileSync(new URL(`../cases/${name}.jsonl`, import.meta.url), "utf8");
  return lines.trim().split("\n").map(JSON.parse);
}

const announces = casesOf("announces");
const endings = casesOf("endings").filter(({ sent }) => sent.every(({ text }) => text));

// A prime stride, because neighbouring cases are of one kind.
const pick = (cases, n) => cases[(n * 37) % cases.length];

export const chatOf = (n) => ({ channelType: "telegram", platformId: `${7_000_000 + n}` });

/** The findings of `count` cases and what the parent said of them, each as one text. */
export function report(n, count) {
  const parts = Array.from({ length: count }, (_, part) => pick(announces, n + part));
  const joined = (field) => parts.flatMap((part) => part[field] ?? []).join("\n\n");
  return { findings: joined("findings"), message: joined("message") };
}

function* start({ session, origin, startsRounds }, fields) {
  const round = randomUUID();
  if (startsRounds) yield ["round-start", { session, round, origin, ...fields }];
  return round;
}

function* receipt({ session }, id) {
  yield ["receipts", { session, id, state: "delivered", platformMessageId: randomUUID() }];
}

function* send(chat, round, text) {
  const id = randomUUID();
  const { action } = yield [
    "messages",
    { session: chat.session, round, id, to: chat.origin, text },
  ];
  if (action !== "withhold") yield* receipt(chat, id);
}

function* end(chat, round, text, more = {}) {
  const { session, origin } = chat;
  const answer = yield ["end-of-turn", { session, round, origin, text, ...more }];
  // The floor decides nothing, so it is taken to have delivered.
  for (const { id } of answer.deliveries ?? [{ id: randomUUID() }]) yield* receipt(chat, id);
  return answer;
}

/** The model answers in its final text. */
function* plainTurn(chat, n) {
  const round = yield* start(chat, { inbound: randomUUID() });
  yield* end(chat, round, report(n, 1 + (n % 4)).findings);
}

/** It sends with a tool, and then ends on a note, a repeat or more news. */
function* toolTurn(chat, n) {
  const { sent, final } = pick(endings, n);
  const round = yield* start(chat, { inbound: randomUUID() });
  for (const { text } of sent) yield* send(chat, round, text);
  yield* end(chat, round, final);
}

/** It spawns a subagent, and tells the user something before the completion arrives. */
function* subagentTurn(chat, n) {
  const { session, origin } = chat;
  const { findings, message } = report(n, n % 20 < 10 ? 1 : 8);
  const run = randomUUID();
  const round = yield* start(chat, { inbound: randomUUID() });
  yield ["spawn", { session, run, origin, label: "research", task: "Look into it and report." }];
  yield* end(chat, round, message);
  const { action } = yield ["completion-announce", { session, run, findings }];
  if (action === "skip") return;
  const next = yield* start(chat, { announces: [run] });
  const told = yield* end(chat, next, n % 3 === 0 ? "NO_REPLY" : findings, { announces: [run] });
  // A round that is asked again keeps the lock until its second attempt.
  if (told.action === "nudge") yield* end(chat, next, findings, { announces: [run], attempt: 2 });
}

/** A session of one answer and its receipt. */
export function shortSession(session, n) {
  return plainTurn({ session, origin: chatOf(n), startsRounds: false }, n);
}

const KINDS = [
  ...[plainTurn, toolTurn, plainTurn, subagentTurn, toolTurn],
  ...[plainTurn, plainTurn, toolTurn, plainTurn, subagentTurn],
];

/**
 * Callers that share a session pass `startsRounds: false`: started rounds take turns by design,
 * which would measure the round lock and not the commits.
 */
export function* turns(session, { first = 0, count = Infinity, startsRounds = true } = {}) {
  const chat = { session, origin: chatOf(first), startsRounds };
  for (let n = first; n < first + count; n++) yield* KINDS[n % KINDS.length](chat, n);
}
