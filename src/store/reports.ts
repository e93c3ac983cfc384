// Lists a session's rows. It reads the database and not the session's cache, which is safe because
// every call is stored before it is answered.
import { gt, max } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import { messages } from "../../schema/tables/index.ts";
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
  const [[newest], rows] = await read(db, [
    db
      .select({ seq: max(messages.seq) })
      .from(messages)
      .where(inSession("messages", key)),
    selectRecords(db, "messages", page),
  ]);
  const lastOfPage = Math.max(afterSeq, ...rows.map(({ seq }) => seq));
  return {
    messages: rows.sort((a, b) => a.seq - b.seq).map(rowView),
    nextSeq: lastOfPage < (newest?.seq ?? 0) ? lastOfPage : undefined,
  };
}
