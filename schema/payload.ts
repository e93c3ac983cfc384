import * as z from "zod";
import { limits } from "./constants.ts";
import { bytesOf } from "./size.ts";

function nestsWithin(value: unknown, depth: number): boolean {
  if (value === null || typeof value !== "object") return true;
  return depth > 0 && Object.values(value).every((inner) => nestsWithin(inner, depth - 1));
}

/** The host's own JSON, such as a message's buttons. The service stores it and never reads it. */
export const payload = z
  .unknown()
  .refine((value) => nestsWithin(value, limits.payloadDepth), {
    error: `must be nested at most ${limits.payloadDepth} deep`,
    abort: true,
  })
  .refine((value) => bytesOf(value ?? null) <= limits.payloadBytes, {
    error: `must be at most ${limits.payloadBytes} bytes as JSON`,
  });
