// The attention list has no table of its own. A record is on it while its `attentionAt` is set, and
// each table has a partial index on that, so the sessions that are fine are never read.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { AttentionCounts, AttentionItem, AttentionKind } from "../../schema/attention.ts";
import { limits } from "../../schema/constants.ts";
import {
  completions,
  messages,
  rounds,
  runs,
  sessions,
  withheld,
} from "../../schema/tables/index.ts";
import { timeView } from "../../schema/views.ts";

/** How one table's records appear as items. */
export interface Source {
  table: typeof messages | typeof withheld | typeof completions | typeof rounds;
  id: SQLWrapper;
  kind: SQLWrapper;
  to: SQLWrapper;
  reason: SQLWrapper;
}

const originOfResult = sql`coalesce(
  ${completions.description} ->> 'origin',
  (select ${runs.origin} from ${runs}
    where ${runs.sessionKey} = ${completions.sessionKey} and ${runs.id} = ${completions.run}))`;

/** A row that has waited too long in line is listed too. Its sender may have died in mid-send. */
const stateOfRow = sql`iif(${messages.state} = 'pending', 'unknown', ${messages.state})`;

const ifStuck = sql`iif(${messages.state} = 'pending', 'stuck', null)`;
const ifRefused = sql`iif(
  json_array_length(${completions.failedRows}) >= ${limits.tellings}, 'chat-refuses', null)`;
const whyUnanswered = sql`coalesce(${rounds.outcome}, 'lapsed')`;

export const sources: Source[] = [
  { table: messages, id: messages.id, kind: stateOfRow, to: messages.to, reason: ifStuck },
  {
    table: withheld,
    id: withheld.id,
    kind: sql`'withheld'`,
    to: withheld.to,
    reason: withheld.reason,
  },
  {
    table: completions,
    id: completions.announceId,
    kind: sql`'abandoned'`,
    to: originOfResult,
    reason: ifRefused,
  },
  {
    table: rounds,
    id: rounds.id,
    kind: sql`'unanswered'`,
    to: rounds.origin,
    reason: whyUnanswered,
  },
];

/**
 * Matches the records that are on the list now. A round's `attentionAt` may be in the future, since
 * it is the end of its lease.
 */
export function isListed({ table }: Source, tenant: string, now: number): SQL {
  return sql`${table.tenant} = ${tenant} and ${table.attentionAt} <= ${now}`;
}

/** A record as the JSON that `itemView` reads. */
export function itemJson({ table, id, kind, to, reason }: Source): SQL {
  return sql`json_object(
    'id', ${id}, 'kind', ${kind},
    'session', (select ${sessions.name} from ${sessions} where ${sessions.key} = ${table.sessionKey}),
    'to', json(${to}), 'at', ${table.attentionAt}, 'reason', ${reason}, 'entry', ${table.entry})`;
}

export function itemView(json: string): AttentionItem {
  const item = JSON.parse(json);
  return {
    ...item,
    to: item.to ?? undefined,
    at: timeView(item.at),
    reason: item.reason ?? undefined,
  };
}

/** A subquery, `open`, with the `session_key` and `kind` of each of the tenant's items. */
export function openItems(tenant: string, now: number): SQL {
  const parts = sources.map(
    (source) => sql`select ${source.table.sessionKey} as session_key, ${source.kind} as kind
      from ${source.table} where ${isListed(source, tenant, now)}`,
  );
  return sql`(${sql.join(parts, sql` union all `)}) as open`;
}

/** What to select from `openItems`, grouped by kind, for `countsByKind`. */
export const kindAndCount = { kind: sql<AttentionKind>`open.kind`, count: sql<number>`count(*)` };

export function countsByKind(rows: { kind: AttentionKind; count: number }[]): AttentionCounts {
  return Object.fromEntries(rows.map(({ kind, count }) => [kind, count]));
}
