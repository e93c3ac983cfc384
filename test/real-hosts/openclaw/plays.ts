import { setTimeout as sleep } from "node:timers/promises";
import { GRACE_MS } from "../../../src/hosts/openclaw/fan-outs.ts";
import { RECAP, REPORT } from "../../hosts/recap.ts";
import { ACKNOWLEDGEMENT, ANSWER, COMBINED, PARTS } from "../cases.ts";
import type { Move, Script, Step } from "./model.ts";

/** One chat, and the means to steer what happens in it. */
export interface Stage {
  otherChat: number;
  hasPlugin: boolean;
  follow(script: Script): void;
  say(text: string): void;
  /** Waits until the chat has this many messages. */
  received(count: number, seconds?: number): Promise<void>;
  /** Waits until the parent's turn for the child's completion is over. */
  announced(): Promise<void>;
  /** Waits until the model has ended this many turns for completions. */
  announceTurns(count: number): Promise<void>;
  stopService(): Promise<void>;
  /** Changes the plugin's mode in the running gateway, in the column where it enforces. */
  switchTo(mode: "enforce" | "observe"): Promise<void>;
}

const QUESTION = "How did the backup go?";
const STARTED = "I have asked a subagent to look.";
const SUMMARY = "Backup finished at 02:14: 1,284 files copied.";

// Unless a send is marked so, OpenClaw may take it for the answer and drop the final text.
const PROGRESS = { final: false };

const spawn: Exclude<Move, string> = [
  { tool: "sessions_spawn", input: { task: "Check the backup", label: "check" } },
];
const yieldTurn: Move = [{ tool: "sessions_yield", input: {} }];

function send(message: string, options = {}): Exclude<Move, string> {
  return [{ tool: "message", input: { action: "send", message, ...options } }];
}

async function turn(stage: Stage, parent: Step[], messages: number): Promise<void> {
  stage.follow({ parent });
  stage.say(QUESTION);
  await stage.received(messages);
}

/** The child ends only after the parent's turn, so that OpenClaw announces it in a new one. */
async function delegate(stage: Stage, parent: Step[]): Promise<void> {
  const child = async () => {
    await stage.received(1);
    await sleep(2_000);
    return ANSWER;
  };
  stage.follow({ parent: [spawn, ...parent], child: [child] });
  stage.say(QUESTION);
  await stage.announced();
}

/**
 * Three children end in turn, and the parent is silent on the first two. OpenClaw may then wake it
 * once more for the whole batch, and it is silent on that too.
 */
async function fanOut(stage: Stage, last: Step, afterLast?: () => Promise<void>): Promise<void> {
  const spawns = ["backup", "deploy", "certificate"].map((label) => ({
    tool: "sessions_spawn",
    input: { task: `Check the ${label}`, label },
  }));
  const child = PARTS.map((part, index) => async () => {
    await stage.received(1);
    await stage.announceTurns(index);
    await sleep(3_000);
    return part;
  });
  stage.follow({
    parent: [spawns, ACKNOWLEDGEMENT, "NO_REPLY", "NO_REPLY", last, "NO_REPLY"],
    child,
  });
  stage.say(QUESTION);
  await stage.announceTurns(3);
  await afterLast?.();
  await sleep(GRACE_MS + 3_000);
}

// In a direct chat OpenClaw has the parent announce through the message tool. In a group it sends
// the parent's final text.
export const plays: Record<string, (stage: Stage) => Promise<void>> = {
  told: (stage) => delegate(stage, [ANSWER, send(ANSWER)]),
  untold: (stage) => delegate(stage, [STARTED, send(ANSWER)]),
  "sent-twice": (stage) => turn(stage, [send(ANSWER), send(ANSWER), "NO_REPLY"], 1),
  acknowledged: (stage) => turn(stage, [send(ACKNOWLEDGEMENT, PROGRESS), ANSWER], 2),
  recap: (stage) => turn(stage, [send(REPORT), RECAP], 1),
  "later-work": (stage) =>
    turn(
      stage,
      [send(REPORT), [{ tool: "session_status", input: {} }], RECAP],
      stage.hasPlugin ? 2 : 1,
    ),
  async "same-answer"(stage) {
    await turn(stage, [ANSWER], 1);
    await turn(stage, [ANSWER], 2);
  },
  "fan-out": (stage) => fanOut(stage, send(COMBINED)),
  "service-stopped"(stage) {
    const stopThenAnswer = async () => {
      await stage.stopService();
      return ANSWER;
    };
    return turn(stage, [stopThenAnswer], 1);
  },

  "told-in-topic": (stage) => delegate(stage, [ANSWER, ANSWER]),
  "fan-out-in-topic": (stage) => fanOut(stage, COMBINED),
  "fan-out-silent": (stage) => fanOut(stage, "NO_REPLY"),
  "fan-out-silent-in-topic": (stage) => fanOut(stage, "NO_REPLY"),
  async "fan-out-switched"(stage) {
    // OpenClaw refuses a plugin's new settings while any turn or subagent is running.
    await fanOut(stage, "NO_REPLY", () => sleep(3_000).then(() => stage.switchTo("observe")));
    await stage.switchTo("enforce");
  },
  async "fan-out-stopped"(stage) {
    const first = () => stage.received(1).then(() => sleep(3_000, ANSWER));
    const hangs = () => new Promise<Move>(() => {});
    stage.follow({
      parent: [[...spawn, ...spawn], ACKNOWLEDGEMENT, "NO_REPLY"],
      child: [first, hangs],
    });
    stage.say(QUESTION);
    await stage.announceTurns(1);
    await sleep(3_000);
    stage.say("/stop");
    // OpenClaw reports a kill to plugins only after five minutes.
    await stage.received(3, 480);
  },
  summarised: (stage) => delegate(stage, [SUMMARY, "NO_REPLY"]),
  "silent-untold": (stage) => delegate(stage, [STARTED, "NO_REPLY"]),
  yielded: (stage) => delegate(stage, [send(ANSWER), yieldTurn, ANSWER]),
  "told-elsewhere": (stage) =>
    delegate(stage, [send(ANSWER, { target: `${stage.otherChat}` }), STARTED, send(ANSWER)]),
  "sent-side-by-side": (stage) => turn(stage, [[...send(ANSWER), ...send(ANSWER)], "NO_REPLY"], 1),
  "progress-repeated": (stage) =>
    turn(stage, [send(ANSWER, PROGRESS), send(ANSWER), "NO_REPLY"], 1),
  commands(stage) {
    const commandsThenAnswer = async () => {
      for (const count of [1, 2]) {
        stage.say("/whoami");
        await stage.received(count);
      }
      return ANSWER;
    };
    return turn(stage, [commandsThenAnswer], 3);
  },
};
