import * as z from "zod";
import { runFields } from "../announce.ts";
import { limits } from "../constants.ts";
import { id, optional } from "../values.ts";

export const request = z.strictObject({
  session: id,
  run: id,
  ...runFields,
  group: optional(id),
  deadlineSeconds: optional(z.number().positive().max(limits.deadlineSeconds)),
  replaces: optional(id),
  parent: optional(id),
});

export const answer = z.object({ snapshotSeq: z.int(), replayed: z.boolean() });
