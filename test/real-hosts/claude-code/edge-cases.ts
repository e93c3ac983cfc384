// What is particular to this host, beyond the table that every host runs.
import { EventEmitter, once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { ANSWER, COMBINED, PARTS } from "../cases.ts";
import { afterTurn, delegate, type Script, type Stage, send } from "./conversation.ts";
import type { Reply } from "./model.ts";

interface EdgeCase {
  title: string;
  /** All that the user must get, with replyonce. */
  received: string[];
  modelCalls: number;
  script(stage: Stage): Script;
}

const prompts = ["How did the nightly backup go?"];
const NEWS = "The next one is due on 3 January.";
const toolOnly = { finalText: "hidden" };

/** Leaves the host time to queue what it has just been given. It has no signal for that. */
const soon = (reply: Reply) => setTimeout(1_500, reply);

function resume(conversation: string): Reply {
  const to = /agentId: (\w+)/.exec(conversation)?.[1];
  return [{ name: "SendMessage", input: { to, summary: "Look again", message: "Once more." } }];
}

function stopLast(conversation: string): Reply {
  const task_id = [...conversation.matchAll(/agentId: (\w+)/g)].at(-1)?.[1];
  return [{ name: "TaskStop", input: { task_id } }];
}

const never = () => new Promise<Reply>(() => {});

export const edgeCases: EdgeCase[] = [
  {
    title: "A combined answer leaves one of three results out, and is nudged for it",
    received: [PARTS.slice(1).join(" "), ANSWER],
    modelCalls: 11,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [
        [delegate, delegate, delegate],
        ...["Started.", "Waiting.", "Waiting."],
        ...[[send(PARTS.slice(1).join(" "))], "Sent.", [send(ANSWER)], "Sent."],
      ],
      child: PARTS.map((part, index) => afterTurn(stage, index + 1, part)),
    }),
  },
  {
    title: "Two of three subagents end while the parent is reading the first",
    received: [COMBINED],
    modelCalls: 8,
    script: (stage) => {
      const parent = new EventEmitter();
      const isReading = once(parent, "reading");
      const read = () => {
        parent.emit("reading");
        return soon("Waiting.");
      };
      return {
        prompts,
        query: toolOnly,
        parent: [[delegate, delegate, delegate], "Started.", read, [send(COMBINED)], "Sent."],
        child: [
          afterTurn(stage, 1, ANSWER),
          ...PARTS.slice(1).map((part) => () => isReading.then(() => part)),
        ],
      };
    },
  },
  {
    title: "The parent stops a sibling that hangs, and is asked only for the result that came",
    received: [ANSWER],
    modelCalls: 9,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [
        ...[[delegate], () => soon([delegate]), "Started."],
        ...[stopLast, "Stopped.", [send(ANSWER)], "Sent."],
      ],
      child: [afterTurn(stage, 1, ANSWER), never],
    }),
  },
  {
    title: "An interrupt kills a sibling in silence, and the next turn tells the other's result",
    received: [ANSWER],
    modelCalls: 8,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [
        [delegate, delegate],
        "Started.",
        () => {
          stage.claude().interrupt();
          stage.claude().say("Good morning.");
          return never();
        },
        ...["Good morning.", [send(ANSWER)], "Sent."],
      ],
      child: [afterTurn(stage, 1, ANSWER), never],
      lastsFor: 3,
    }),
  },
  {
    title: "The parent tells the result in its final text",
    received: [ANSWER],
    modelCalls: 3,
    script: (stage) => ({
      prompts,
      parent: [[delegate], ANSWER, ANSWER],
      child: [afterTurn(stage, 1, ANSWER)],
    }),
  },
  {
    title: "The subagent sends the result by itself",
    received: [ANSWER],
    modelCalls: 4,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [[delegate], "Waiting.", [send(ANSWER)], "Sent."],
      child: [afterTurn(stage, 1, [send(ANSWER)]), ANSWER],
    }),
  },
  {
    title: "A told result is blocked in mid-turn, and the turn goes on",
    received: [ANSWER, NEWS],
    modelCalls: 4,
    script: () => {
      const parent = new EventEmitter();
      const isSending = once(parent, "sending");
      return {
        prompts,
        parent: [
          [delegate],
          () => {
            parent.emit("sending");
            return soon([send(ANSWER)]);
          },
          (conversation) => (conversation.includes("<task-id>") ? ANSWER : NEWS),
        ],
        child: [() => isSending.then(() => ANSWER)],
      };
    },
  },
  {
    title: "The result is left in a final text that the chat does not show",
    received: [ANSWER],
    modelCalls: 6,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [[delegate], "Waiting.", ANSWER, [send(ANSWER)], "Sent."],
      child: [afterTurn(stage, 1, ANSWER)],
    }),
  },
  {
    title: "A model that stays silent is nudged only once",
    received: [],
    modelCalls: 5,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [[delegate], "Waiting.", "NO_REPLY", "NO_REPLY", "NO_REPLY"],
      child: [afterTurn(stage, 1, ANSWER)],
    }),
  },
  {
    title: "A resumed subagent finds the same again",
    received: [ANSWER, ANSWER],
    modelCalls: 9,
    script: (stage) => ({
      prompts,
      query: toolOnly,
      parent: [[delegate], "Waiting.", [send(ANSWER)], resume, "Waiting.", [send(ANSWER)], "Sent."],
      child: [afterTurn(stage, 1, ANSWER), afterTurn(stage, 2, ANSWER)],
    }),
  },
  {
    title: "The result goes to another chat, and then to the one that asked",
    received: [`7002: ${ANSWER}`, `7001: ${ANSWER}`],
    modelCalls: 6,
    script: (stage) => ({
      prompts: [`<channel source="chat" chat_id="7001">${prompts[0]}</channel>`],
      parent: [[delegate], [send(ANSWER, "7002")], "Waiting.", [send(ANSWER, "7001")], "Sent."],
      child: [afterTurn(stage, 1, ANSWER)],
    }),
  },
  {
    title: "A send fails, and is tried again",
    received: [ANSWER],
    modelCalls: 3,
    script: () => ({ prompts, failingSends: 1, parent: [[send(ANSWER)], [send(ANSWER)], "Sent."] }),
  },
  {
    title: "A hidden section is cut from a send",
    received: [ANSWER],
    modelCalls: 2,
    script: () => ({ prompts, parent: [[send(`<think>Hm.</think>${ANSWER}`)], "Sent."] }),
  },
  {
    title: "A send that was cleaned still needs the user's permission",
    received: ["I may not."],
    modelCalls: 2,
    script: () => ({
      prompts,
      forbidden: true,
      parent: [[send(`<think>Hm.</think>${ANSWER}`)], "I may not."],
    }),
  },
  {
    title: "A question that arrives in mid-turn gets the same answer",
    received: ["Yes.", "Yes."],
    modelCalls: 3,
    script: (stage) => ({
      prompts,
      parent: [
        () => {
          stage.claude().say("And on staging?");
          return soon([send("Yes.")]);
        },
        [send("Yes.")],
        "Sent.",
      ],
    }),
  },
  {
    title: "A turn is interrupted, and the next gives the same answer",
    received: [ANSWER, ANSWER],
    modelCalls: 4,
    script: (stage) => ({
      prompts: [...prompts, "Say that again, please."],
      parent: [
        [send(ANSWER)],
        () => {
          stage.claude().interrupt();
          return stage
            .claude()
            .turnEnded()
            .then(() => "Too late.");
        },
        [send(ANSWER)],
        "Sent.",
      ],
    }),
  },
];
