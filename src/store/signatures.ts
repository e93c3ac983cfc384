// Remembers signatures, so that one which was captured cannot be used again to do harm.
import { and, eq, lt, type SQL } from "drizzle-orm";
import type { Signature } from "../../schema/caller.ts";
import { limits } from "../../schema/constants.ts";
import { signatures } from "../../schema/tables/signatures.ts";
import { type Database, rethrowStorageFault } from "./database.ts";

/** Twice as long as a signature is valid, since the Workers' clocks may differ a little. */
const KEPT_MS = 2 * limits.signatureSeconds * 1000;

/**
 * How a signature was used before this call. `unfinished` and `done` both mean that it came with
 * this same request, and say whether that was carried out.
 */
export type EarlierUse = "none" | "unfinished" | "done" | "other-request";

function rowOf({ signedAt, id }: Signature): SQL | undefined {
  return and(eq(signatures.signedAt, signedAt), eq(signatures.id, id));
}

/** Ties a signature to its request, unless an earlier request has taken it. */
export async function claimSignature(db: Database, signature: Signature): Promise<EarlierUse> {
  const [, [earlier]] = await db
    .batch([
      db.delete(signatures).where(lt(signatures.signedAt, Date.now() - KEPT_MS)),
      db.select().from(signatures).where(rowOf(signature)),
      db
        .insert(signatures)
        .values({ ...signature, isDone: false })
        .onConflictDoNothing(),
    ])
    .catch(rethrowStorageFault);
  if (!earlier) return "none";
  if (earlier.request !== signature.request) return "other-request";
  return earlier.isDone ? "done" : "unfinished";
}

export async function markDone(db: Database, signature: Signature): Promise<void> {
  await db
    .update(signatures)
    .set({ isDone: true })
    .where(rowOf(signature))
    .catch(rethrowStorageFault);
}
