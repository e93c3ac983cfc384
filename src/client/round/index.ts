import type { Parts } from "../context.ts";
import { ClientRound } from "./round.ts";
import type { OpenRound, OpenRoundOptions, RoundOptions, RoundResult } from "./types.ts";

export async function openRound(parts: Parts, options: OpenRoundOptions): Promise<OpenRound> {
  const round = new ClientRound(parts, options);
  await round.open();
  return {
    ...round.actions,
    skip: round.skip,
    inboundState: round.inboundState,
    end: async (text) => round.result(await round.end(text ?? "")),
    interrupt: async () => round.result(await round.end("", true)),
    cancel: async ({ keepRuns = false } = {}) => {
      await round.cancel(keepRuns);
      return round.result();
    },
  };
}

export async function runRound(
  parts: Parts,
  { runModel, ...options }: RoundOptions,
): Promise<RoundResult> {
  const round = await openRound(parts, options);
  const { skip, inboundState, end, interrupt, cancel, ...actions } = round;
  if (skip) return end();
  for (let nudge: string | undefined; ; ) {
    let text: string | null | undefined;
    try {
      text = await runModel({ ...actions, nudge });
    } catch (error) {
      // A model that throws has said nothing, but its round still ends and sends what it owes.
      const result = await interrupt();
      if (actions.signal.aborted) return result;
      // The caller gets the error instead of these announces, so a later drain must hand them out.
      const unseen = result.announces.map(({ run }) => run);
      parts.announces.giveBack(actions.session, unseen);
      throw error;
    }
    const result = await end(text);
    if (result.nudge === undefined) return result;
    nudge = result.nudge;
  }
}
