import { parseTurn } from "../text/blocks.ts";
import type { Cause, Model, Subagent, Tools } from "./script.ts";

/** Sees only a turn's final text. It sends blocks, nudges once for bare text, and announces all. */
export async function naiveHost(model: Model): Promise<string[]> {
  const received: string[] = [];
  const spawned: Subagent[] = [];
  const tools: Tools = {
    send: async (text) => received.push(text),
    async spawn(subagent, completes) {
      if (completes !== "never") spawned.push(subagent);
    },
    findings: [],
  };

  async function runTurn(cause: Cause): Promise<void> {
    const text = (await model[cause]?.(tools)) ?? "";
    const { blocks, bare } = parseTurn(text, { silentTokens: ["NO_REPLY"], messageTags: true });
    received.push(...blocks.map((block) => block.text));
    if (blocks.length === 0 && bare !== "" && cause !== "nudge") await runTurn("nudge");
  }

  await runTurn("question");
  for (const { findings } of spawned) {
    tools.findings.push(findings);
    await runTurn("announce");
  }
  return received;
}
