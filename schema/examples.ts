// The OpenAPI document's examples. In this order they are one conversation, which a test plays.
import type { Answer, Hook, Input } from "./hooks/index.ts";
import type { Row } from "./message.ts";

const session = "shop:7001";
const chat = { channelType: "telegram", platformId: "7001" };
const ANSWER = "Your order arrives on Thursday.";
const NOTE = "Sent the user the delivery date.";
const FINDINGS = "Invoice 4471 was paid by card on 3 May.";
const NOTE_ID = "w5d1e08c7b3a94f62e70b0";
const released: Row = {
  id: "m91f4a6c02e8b7d35c1a90",
  seq: 2,
  to: chat,
  text: NOTE,
  source: "release",
  state: "pending",
  kind: "chat",
  files: [],
  round: "r1",
  sentAt: "2026-05-04T09:41:07.000Z",
};

const hookExamples: { [H in Hook]: { request: Input<H>; response: Answer<H> } } = {
  "round-start": {
    request: { session, round: "r1", origin: chat, inbound: "41", leaseSeconds: 30 },
    response: { snapshotSeq: 0, alreadyAnswered: false, inboundState: "new", replayed: false },
  },
  messages: {
    request: { session, round: "r1", id: "m1", to: chat, text: `<think>Late?</think>${ANSWER}` },
    response: {
      action: "send",
      seq: 1,
      text: ANSWER,
      state: "pending",
      evidence: [],
      replayed: false,
    },
  },
  receipts: {
    request: { session, id: "m1", state: "delivered", platformMessageId: "42" },
    response: { state: "delivered", withheld: [], announces: [], replayed: false },
  },
  spawn: {
    request: {
      session,
      run: "invoice",
      origin: chat,
      label: "invoice",
      task: "Find out whether order 4471 is paid.",
      deadlineSeconds: 600,
    },
    response: { snapshotSeq: 1, replayed: false },
  },
  "end-of-turn": {
    request: { session, round: "r1", text: NOTE },
    response: {
      action: "silent",
      deliveries: [],
      withheld: [{ id: NOTE_ID, text: NOTE, to: chat, reason: "scratchpad", evidence: ["m1"] }],
      answered: true,
      announces: [],
      snapshotSeq: 1,
      replayed: false,
    },
  },
  "completion-announce": {
    request: { session, run: "invoice", status: "ok", findings: FINDINGS },
    response: {
      id: "a3b7c92d41e6f08a5d2c40",
      run: "invoice",
      runs: ["invoice"],
      origin: chat,
      action: "announce",
      reason: "not-delivered",
      branch: "completion",
      prompt: "…",
      evidence: [],
      replayed: false,
    },
  },
  cancel: {
    request: { session, id: "43", all: true, origin: chat },
    response: { announces: [], replayed: false },
  },
  release: {
    request: { session, id: NOTE_ID },
    response: { delivery: released, replayed: false },
  },
  outbox: {
    request: { session, olderThanSeconds: 0, poll: "p1" },
    response: { deliveries: [{ ...released, session }], announces: [], more: false },
  },
  dismiss: {
    request: { session, id: "m1", kind: "failed" },
    response: { dismissed: false },
  },
};

/** By the path of each `POST`. */
export const examples: Record<string, { request: object; response: object }> = {
  ...Object.fromEntries(Object.entries(hookExamples).map(([hook, one]) => [`/v1/${hook}`, one])),
  "/v1/hosts/claude-code": {
    request: { hook_event_name: "UserPromptSubmit", session_id: "3f2a", prompt: "Is it paid?" },
    response: {},
  },
  "/v1/session-keys": {
    request: { session, expiresInSeconds: 3600 },
    response: { key: "…", expiresAt: "2026-05-04T10:41:07.000Z" },
  },
  "/v1/judge": {
    request: { kind: "needed", text: NOTE, replies: [ANSWER] },
    response: { hasModel: false },
  },
};
