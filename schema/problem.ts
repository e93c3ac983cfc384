import * as z from "zod";
import { inboundStates, problemStatus } from "./constants.ts";

export type ProblemCode = keyof typeof problemStatus;

/** An RFC 9457 problem document. */
export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(problemStatus) as ProblemCode[]),
  detail: z.string(),
  errors: z.array(z.object({ pointer: z.string(), detail: z.string() })).optional(),
  inboundState: z.enum(inboundStates).optional().describe("With `round-in-progress`"),
});

export type Problem = z.output<typeof problem>;

export { type Refusal, Refused } from "./refused.ts";
