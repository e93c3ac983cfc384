// Lists a session's rows. It reads the database and not the session's cache, which is safe because
// every call is stored before it is answered.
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
  // `seq` has no gaps, so the page's last `seq` follows from its length.
  const lastOfPage = afterSeq + rows.length;
  return {
    messages: rows.sort((a, b) => a.seq - b.seq).map(rowView),
    nextSeq: lastOfPage < (session?.lastSeq ?? 0) ? lastOfPage : undefined,
  };
}
