import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Outcome, Setup } from "../host.ts";
import { SEND_TOOL, startChat } from "./chat.ts";
import { type Claude, startClaude } from "./claude.ts";
import { type Reply, type Step, startModel, TASK, type ToolCall } from "./model.ts";
import { connect } from "./settings.ts";

export interface Script {
  /** Each is said once the turn before it has ended. */
  prompts: string[];
  parent: Step[];
  child?: Step[];
  /** Further options of `replyonce connect`, by their names in the query. */
  query?: Record<string, string>;
  /** The user has not allowed the send tool. */
  forbidden?: true;
  /** How many sends the platform refuses before it takes one. */
  failingSends?: number;
  /** Keeps the input open until the parent has ended this many turns. */
  lastsFor?: number;
}

/** What a script's steps can do to the world around them. */
export interface Stage {
  claude(): Claude;
  /** Waits until the parent has ended this many turns. */
  hasAnswered(turns: number): Promise<void>;
  stopService(): Promise<void>;
}

export const send = (text: string, chat_id?: string): ToolCall => ({
  name: SEND_TOOL,
  input: { text, chat_id },
});

export const delegate: ToolCall = {
  name: "Agent",
  input: { description: "Read the log", prompt: TASK, run_in_background: true },
};

/** A subagent's step, which reports only once its parent has ended that many turns. */
export const afterTurn = (stage: Stage, turns: number, reply: Reply) => async () => {
  await stage.hasAnswered(turns);
  return reply;
};

/** A home folder whose settings hold the user's permissions, and the hooks if there is a service. */
async function homeFor({ mode, scratch, service }: Setup, { query, forbidden }: Script) {
  const home = mkdtempSync(join(scratch, "home-"));
  const file = join(home, ".claude", "settings.json");
  const permissions = { defaultMode: "default", allow: forbidden ? [] : [SEND_TOOL] };
  mkdirSync(dirname(file));
  writeFileSync(file, JSON.stringify({ permissions }));
  const choices = mode === "observe" ? { ...query, mode } : { ...query };
  if (service) await connect(file, service.url, choices);
  return home;
}

/** Plays a script in a new session. The user gets the tool's sends, and the agent's own text. */
export async function converse(setup: Setup, write: (stage: Stage) => Script): Promise<Outcome> {
  const script = write({
    claude: () => claude,
    hasAnswered: (turns) => model.hasAnswered(turns),
    stopService: async () => setup.service?.stop(),
  });
  const toolOnly =
    script.prompts[0]?.startsWith("<channel") || script.query?.finalText === "hidden";
  const received: string[] = [];
  let sends = 0;

  const model = await startModel(script);
  const chat = await startChat(({ text, chat_id }) => {
    if (++sends <= (script.failingSends ?? 0)) return false;
    received.push(chat_id ? `${chat_id}: ${text}` : text);
    return true;
  });
  const claude = startClaude({
    home: await homeFor(setup, script),
    modelUrl: model.url,
    chatUrl: chat.url,
    key: setup.service?.key,
    show: (text) => toolOnly || received.push(text),
  });
  try {
    for (const prompt of script.prompts) {
      claude.say(prompt);
      await claude.turnEnded();
    }
    await model.hasAnswered(script.lastsFor ?? 0);
    await claude.finish();
    return { received, modelCalls: model.calls() };
  } finally {
    model.stop();
    chat.stop();
  }
}
