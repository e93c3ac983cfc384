import * as z from "zod";
import { announce } from "../announce.ts";
import { inbound, route } from "../message.ts";
import { id, list, optional, session, withDefault } from "../values.ts";

export const request = z
  .strictObject({
    session,
    round: optional(id).describe(
      "A round to cancel. It gives up the lock, its later texts are withheld, and its rows that wait in a line are dropped",
    ),
    runs: withDefault(list(id), []).describe(
      "Runs to cancel, with their descendants. They owe nothing, and their completions get `skip`",
    ),
    inbound: optional(inbound).describe(
      "Users' messages that need no answer any longer. They count as `handled`",
    ),
    all: optional(z.boolean()).describe(
      "Also cancel the open round, every unfinished run and every row that waits in line. A run that is spawned for that chat in the next 30 seconds is cancelled too, unless the stopped round has ended or another has started. Leave it out of a replay after an outage",
    ),
    origin: optional(route).describe("The chat of `inbound`, and the only one that `all` stops"),
    id: optional(id).describe("Of the message that asked for this. A cancel acts once for each"),
  })
  .refine(({ round, runs, inbound, id }) => round ?? id ?? runs[0] ?? inbound?.[0], {
    error: "must name a `round`, `runs` or `inbound`, or set `all` with an `id`",
  })
  .refine(({ all, id }) => !all || id !== undefined, {
    path: ["id"],
    error: "is required with `all`, so that a repeat does not stop the next turn",
  });

export const answer = z.object({
  announces: z
    .array(announce)
    .describe("Results to tell now, such as those that the cancelled round had listed"),
  replayed: z.boolean(),
});
