import { RECAP, REPORT } from "../../hosts/recap.ts";
import { ACKNOWLEDGEMENT, ANSWER, type Case, COMBINED, fanOut, PARTS } from "../cases.ts";
import type { Host } from "../host.ts";
import { install, VERSION } from "./claude.ts";
import { afterTurn, converse, delegate, type Script, type Stage, send } from "./conversation.ts";

const WAITING = "Waiting for the others.";
const QUESTION = "How did the nightly backup go?";

// The model ignores every hint, so what is saved here is saved by the hooks alone.
const scripts: Record<Case["id"], (stage: Stage) => Script> = {
  told: (stage) => ({
    prompts: [QUESTION],
    parent: [[delegate], [send(ANSWER)], "Anything else?", ANSWER],
    child: [afterTurn(stage, 1, ANSWER)],
  }),
  untold: (stage) => ({
    prompts: [QUESTION],
    parent: [[delegate], "I will let you know.", ANSWER],
    child: [afterTurn(stage, 1, ANSWER)],
  }),
  "sent-twice": () => ({
    prompts: [QUESTION],
    parent: [[send(ANSWER)], [send(ANSWER)], "Anything else?"],
  }),
  acknowledged: () => ({ prompts: [QUESTION], parent: [[send(ACKNOWLEDGEMENT)], ANSWER] }),
  recap: () => ({ prompts: [QUESTION], parent: [[send(REPORT)], RECAP] }),
  "later-work": () => ({
    prompts: [QUESTION],
    parent: [[send(REPORT)], [{ name: "Bash", input: { command: "pwd" } }], RECAP],
  }),
  "same-answer": () => ({
    prompts: [QUESTION, "Say that again, please."],
    parent: [[send(ANSWER)], "Anything else?", [send(ANSWER)], "Anything else?"],
  }),
  "fan-out": (stage) => ({
    prompts: [QUESTION],
    query: { finalText: "hidden" },
    parent: [
      [delegate, delegate, delegate],
      [send(ACKNOWLEDGEMENT)],
      "Started.",
      WAITING,
      WAITING,
      [send(COMBINED)],
      "Sent.",
    ],
    child: PARTS.map((part, index) => afterTurn(stage, index + 1, part)),
  }),
  "service-stopped": (stage) => ({
    prompts: [QUESTION],
    parent: [() => stage.stopService().then(() => [send(ANSWER)]), "Anything else?"],
  }),
};

export const claudeCode: Host = {
  name: "claude-code",
  version: VERSION,
  ownCases: [{ ...fanOut, messages: { without: 2, with: 2 } }],
  install,
  // Each case has a process of its own, so there is nothing to start or stop.
  start: async (setup) => ({
    play: (testCase) => converse(setup, scripts[testCase.id]),
    stop: async () => {},
  }),
};
