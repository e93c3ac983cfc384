import { parseTurn } from "../text/blocks.ts";
import type { ScriptedModel, ScriptedSubagent, Tools, TurnCause } from "./script.ts";

/**
 * A host without replyonce. It sees only a turn's final text: it sends the blocks, nudges once for
 * bare text, and announces every subagent's result.
 */
export async function naiveHost(model: ScriptedModel): Promise<string[]> {
  const received: string[] = [];
  const spawned: ScriptedSubagent[] = [];
  const tools: Tools = {
    send: async (text) => received.push(text),
    async spawn(subagent, completes) {
      if (completes !== "never") spawned.push(subagent);
    },
    findings: [],
  };

  async function runTurn(cause: TurnCause): Promise<void> {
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
