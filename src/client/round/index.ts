import type { Sending } from "../context.ts";
import { ClientRound } from "./round.ts";
import type { OpenRound, OpenRoundOptions, RoundOptions, RoundResult } from "./types.ts";

export async function openRound(sending: Sending, options: OpenRoundOptions): Promise<OpenRound> {
  const round = new ClientRound(sending, options);
  const start = await round.open();
  return {
    ...round.actions,
    skip: round.skip,
    inboundState: start.inboundState,
    start,
    end: async (text, more) =>
      round.result(
        await round.end({
          text,
          sendWasLast: more?.sendWasLast,
          isFixed: more?.isFixed,
          errorText: more?.errorText,
        }),
      ),
    interrupt: async (more) => round.result(await round.end({ ...more, interrupted: true })),
    cancel: async ({ keepRuns = false } = {}) => {
      await round.cancel(keepRuns);
      return round.result();
    },
  };
}

export async function runRound(
  sending: Sending,
  { runModel, ...options }: RoundOptions,
): Promise<RoundResult> {
  const round = await openRound(sending, options);
  const { skip, inboundState, start, end, interrupt, cancel, ...actions } = round;
  if (skip) return end();
  for (let nudge: string | undefined; ; ) {
    let reply: Awaited<ReturnType<typeof runModel>>;
    try {
      reply = await runModel({ ...actions, nudge });
    } catch (error) {
      // A model that throws has said nothing, but its round still ends and sends what it owes.
      const result = await interrupt();
      if (actions.signal.aborted) return result;
      // The caller gets the error instead of these announces, so a later drain must hand them out.
      const unseen = result.announces.map(({ run }) => run);
      sending.announces.giveBack(actions.session, unseen);
      throw error;
    }
    const result = await (typeof reply === "object" && reply ? end(reply.text, reply) : end(reply));
    if (result.nudge === undefined) return result;
    nudge = result.nudge;
  }
}
