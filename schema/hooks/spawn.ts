import * as z from "zod";
import { runFields } from "../announce.ts";
import { id } from "../values.ts";

export const request = z.strictObject({
  session: id,
  run: id,
  ...runFields,
});

export const answer = z.object({ snapshotSeq: z.int(), replayed: z.boolean() });
