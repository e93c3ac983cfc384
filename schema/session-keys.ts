import * as z from "zod";
import { id } from "./values.ts";

/** A session key cannot be revoked alone, so none is allowed to last for ever. */
const YEAR_SECONDS = 366 * 86_400;

export const request = z.strictObject({
  session: id,
  // It has no default, or the signed body of an `outbox` call, `{session}`, would be valid here.
  expiresInSeconds: z.number().positive().max(YEAR_SECONDS),
});

export const answer = z.object({ key: z.string(), expiresAt: z.iso.datetime() });

export type SessionKeyInput = z.input<typeof request>;
export type SessionKeyAnswer = z.output<typeof answer>;
