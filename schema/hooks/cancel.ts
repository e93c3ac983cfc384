import * as z from "zod";
import { announce } from "../announce.ts";
import { id, list, optional, withDefault } from "../values.ts";

export const request = z
  .strictObject({ session: id, round: optional(id), runs: withDefault(list(id), []) })
  .refine(({ round, runs }) => round !== undefined || runs.length > 0, {
    error: "must name a `round`, or at least one run in `runs`",
  });

export const answer = z.object({ announces: z.array(announce), replayed: z.boolean() });
