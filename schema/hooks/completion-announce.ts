import * as z from "zod";
import { announce, runFields, statuses } from "../announce.ts";
import { policy } from "../policy.ts";
import { host } from "../sending.ts";
import { choice, id, optional, session, text, time, withDefault } from "../values.ts";

export const request = z.strictObject({
  session,
  run: id.describe("The run that has ended"),
  completion: optional(id).describe(
    "Tells apart the ends of a run that is resumed. Pass a new one for each. Other findings under an old one get a 422, or are kept as `late-findings` once it is settled",
  ),
  status: withDefault(choice(statuses), "ok").describe("How the run ended"),
  findings: withDefault(text, "").describe("The subagent's final text"),
  endedAt: optional(time).describe(
    "When the run ended. Only later replies can be a summary, so it lets more announces be skipped. For a run with no `spawn`, only replies from this time on count",
  ),
  canHold: withDefault(z.boolean(), true).describe(
    "Whether the host can wait for a decision. If not, it never gets `hold`",
  ),
  policy,
  host,
  ...runFields,
});

export const answer = announce;
