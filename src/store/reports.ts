// A session's rows. A read goes straight to the database: all that was answered is already stored.
import { eq, gt } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import { messages, sessions } from "../../schema/tables/index.ts";
import { rowView } from "../../schema/views.ts";
import { type Database, read } from "./database.ts";
import { firstOf, inSession, rowBytes, selectRecords } from "./sql.ts";

export async function listMessages(
  db: Database,
  key: string,
  { afterSeq, limit }: Query<"messages">,
): Promise<ReadAnswer<"messages">> {
  const page = firstOf("messages", {
    where: inSession("messages", key, gt(messages.seq, afterSeq)),
    order: messages.seq,
    limit,
    size: rowBytes,
    budget: limits.pageBytes,
  });
  const [[session], rows] = await read(db, [
    db.select({ lastSeq: sessions.lastSeq }).from(sessions).where(eq(sessions.key, key)),
    selectRecords(db, "messages", page),
  ]);
  // Rows have no gaps, so the page ends where its length says.
  const lastOfPage = afterSeq + rows.length;
  return {
    messages: rows.sort((a, b) => a.seq - b.seq).map(rowView),
    nextSeq: lastOfPage < (session?.lastSeq ?? 0) ? lastOfPage : undefined,
  };
}
