import * as z from "zod";
import { announce, runFields, statuses } from "../announce.ts";
import { policyChoices } from "../policy.ts";
import { host } from "../sending.ts";
import { choice, id, optional, text, time, withDefault } from "../values.ts";

export const request = z.strictObject({
  session: id,
  run: id,
  completion: optional(id),
  status: withDefault(choice(statuses), "ok"),
  findings: withDefault(text, ""),
  endedAt: optional(time),
  canHold: withDefault(z.boolean(), true),
  policy: optional(policyChoices),
  host,
  ...runFields,
});

export const answer = announce;
