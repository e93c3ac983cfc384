import * as z from "zod";
import { inboundStates, limits } from "../constants.ts";
import { inbound, route } from "../message.ts";
import { id, list, optional, withDefault } from "../values.ts";

export const request = z.strictObject({
  session: id,
  round: id,
  origin: optional(route),
  inbound: withDefault(inbound, []),
  announces: withDefault(list(id), []),
  leaseSeconds: withDefault(z.number().positive().max(limits.delaySeconds), 900),
  waitSeconds: withDefault(z.number().min(0).max(limits.waitSeconds), 0),
  takeover: withDefault(z.boolean(), false),
});

export const answer = z.object({
  snapshotSeq: z.int(),
  alreadyAnswered: z.boolean(),
  inboundState: z.enum(inboundStates),
  cancelled: z.literal(true).optional().describe("The round was cancelled, and holds no lock"),
  replayed: z.boolean(),
});
