// What an operator is told of a tenant's receiver of pushed events.
import * as z from "zod";

export const receiverStatus = z.object({
  state: z
    .enum(["none", "ok", "failing", "stopped"])
    .describe("`none`: the tenant has no receiver. `stopped`: it gets nothing until it is resumed"),
  since: z.iso.datetime().optional().describe("When it began to fail, or was stopped"),
  error: z.string().optional().describe("Its latest failure"),
  waiting: z.int().describe("Events that it has yet to take"),
  dropped: z.int().describe("Events that grew too old before it took them"),
});

export type ReceiverStatus = z.output<typeof receiverStatus>;
