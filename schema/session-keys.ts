import * as z from "zod";
import { id } from "./values.ts";

/** A session key cannot be revoked alone, so none is allowed to last for ever. */
const YEAR_SECONDS = 366 * 86_400;

export const request = z.strictObject({
  session: id.describe("The only session that the key opens"),
  // This has no default. With one, `{session}` would be a valid body here, and a captured signature
  // of an `outbox` call could be used to make a key.
  expiresInSeconds: z
    .number()
    .positive()
    .max(YEAR_SECONDS)
    .describe("How long the key works. It cannot be revoked alone"),
});

export const answer = z.object({ key: z.string(), expiresAt: z.iso.datetime() });

export type SessionKeyInput = z.input<typeof request>;
export type SessionKeyAnswer = z.output<typeof answer>;
