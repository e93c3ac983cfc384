import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Client, Route, SendResult, Turn } from "../client/index.ts";
import type { Host, ScriptedSubagent, Tools, TurnCause } from "./script.ts";

export interface DemoChat {
  session: string;
  origin: Route;
  /** The platform's error, where it refuses every send. */
  outage?: string;
}

const CLOCK_MARGIN_MS = 20;

/** A host that leaves each decision to replyonce. */
export function replyonceHost(client: Client, { session, origin, outage }: DemoChat): Host {
  return async (model) => {
    const received: string[] = [];
    const running: ScriptedSubagent[] = [];
    const dead: ScriptedSubagent[] = [];
    const findings: string[] = [];
    const announces: Answer<"completion-announce">[] = [];

    async function send({ text }: { text: string }): Promise<SendResult> {
      if (outage) return { state: "failed", error: outage };
      received.push(text);
      return { state: "delivered" };
    }

    async function complete(subagent: ScriptedSubagent): Promise<void> {
      const completion = { session, run: subagent.run, findings: subagent.findings };
      findings.push(subagent.findings);
      announces.push(await client.strict.completionAnnounce(completion));
    }

    /** A real host polls the outbox all the time. This one knows when there will be news. */
    async function pollAfter({ deadlineSeconds = 0 }: ScriptedSubagent): Promise<void> {
      await sleep(deadlineSeconds * 1000 + CLOCK_MARGIN_MS);
      announces.push(...(await client.drainOutbox({ session, send })).announces);
    }

    function toolsOf(turn: Turn): Tools {
      return {
        send: (text) => turn.send({ text }),
        async spawn(subagent, completes) {
          const { findings: _notYetFound, ...run } = subagent;
          await client.strict.spawn({ session, ...run });
          if (completes === "during") await complete(subagent);
          else (completes === "after" ? running : dead).push(subagent);
        },
        findings,
      };
    }

    async function runRound(cause: TurnCause, runs: string[] = []): Promise<void> {
      const result = await client.runRound({
        session,
        round: `turn-${crypto.randomUUID().slice(0, 6)}`,
        origin,
        destinations: { user: origin },
        announces: runs,
        runModel: async (turn) => model[turn.nudge ? "nudge" : cause]?.(toolsOf(turn)),
        send,
      });
      // The client fails open, and its own guess must not be shown as the service's decision.
      if (result.degraded) throw new Error("The service did not answer, so the demo has stopped.");
      announces.push(...result.announces);
    }

    await runRound("question");
    for (const subagent of running) await complete(subagent);
    for (const subagent of dead) await pollAfter(subagent);
    for (const { action, runs } of announces) {
      if (action === "announce") await runRound("announce", runs);
    }
    return received;
  };
}
