import * as z from "zod";
import { runFields } from "../announce.ts";
import { limits } from "../constants.ts";
import { host } from "../sending.ts";
import { id, optional } from "../values.ts";

export const request = z.strictObject({
  session: id.describe("The parent's session"),
  run: id.describe("Names the subagent's run in that session"),
  host,
  ...runFields,
  leaseSeconds: optional(z.number().positive().max(limits.delaySeconds)).describe(
    "The run is reported as failed unless this call is repeated, or the run completes, within this time",
  ),
});

export const answer = z.object({
  snapshotSeq: z.int(),
  ended: z
    .enum(["cancelled", "replaced", "completed", "overdue", "lapsed"])
    .optional()
    .describe("Why nobody waits for the run any longer. Absent while someone does"),
  replayed: z.boolean(),
});
