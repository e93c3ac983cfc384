// A page of the attention list, newest first, with the counts of the whole list.
import { type SQL, sql } from "drizzle-orm";
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import {
  countsByKind,
  isListed,
  itemJson,
  itemView,
  kindAndCount,
  openItems,
  type Source,
  sources,
} from "./attention.ts";
import { type Database, read } from "./database.ts";

/**
 * A position in the list. Items are sorted, highest first, by their time, then their table's index
 * in `sources`, then their rowid.
 */
interface ListPosition {
  at: number;
  source: number;
  row: number;
}

function placeOf(cursor: string): ListPosition {
  const [at = 0, source = 0, row = 0] = cursor.split(".").map(Number);
  return { at, source, row };
}

function pageOf(
  source: Source,
  tenant: string,
  now: number,
  after: ListPosition,
  { kind, limit }: Query<"attention">,
): SQL {
  const index = sources.indexOf(source);
  const at = source.table.attentionAt;
  return sql`select ${at} as at, rowid as row, ${itemJson(source)} as item from ${source.table}
    where ${isListed(source, tenant, Math.min(now, after.at))}
      and ${kind === undefined ? sql`true` : sql`${source.kind} = ${kind}`}
      and (${at}, ${index}, rowid) < (${after.at}, ${after.source}, ${after.row})
    order by ${at} desc, rowid desc limit ${limit + 1}`;
}

export async function listAttention(
  db: Database,
  tenant: string,
  query: Query<"attention">,
  now: number,
): Promise<ReadAnswer<"attention">> {
  const { after, limit } = query;
  const start = after ? placeOf(after) : { at: now + 1, source: 0, row: 0 };
  const columns = { at: sql<number>`at`, row: sql<number>`row`, item: sql<string>`item` };
  const [byKind, ...pages] = await read(db, [
    db.select(kindAndCount).from(openItems(tenant, now)).groupBy(kindAndCount.kind),
    ...sources.map((one) =>
      db.select(columns).from(sql`(${pageOf(one, tenant, now, start, query)})`),
    ),
  ]);
  const found = pages
    .flatMap((page, source) => page.map((one) => ({ ...one, source })))
    .sort((a, b) => b.at - a.at || b.source - a.source || b.row - a.row);
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    items: found.slice(0, limit).map(({ item }) => itemView(item)),
    total: byKind.reduce((sum, { count }) => sum + count, 0),
    counts: countsByKind(byKind),
    next: last && `${last.at}.${last.source}.${last.row}`,
  };
}
