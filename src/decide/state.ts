// Small tools for the maps and sets that a session's state is made of.
import type { IdSets, Lookups, RecordMaps, Records, SessionRecord } from "../../schema/state.ts";
import type { TableName } from "../../schema/tables/index.ts";

export function put<T extends TableName>(maps: RecordMaps, table: T, record: Records[T]): void {
  const byTable = maps as { [_ in T]?: Map<string, Records[T]> };
  byTable[table] = (byTable[table] ?? new Map()).set(record.id, record);
}

export function valuesOf<T extends TableName>(maps: RecordMaps, table: T): Records[T][] {
  return [...(maps[table]?.values() ?? [])];
}

export function putAll(into: RecordMaps, from: RecordMaps): RecordMaps {
  for (const table of Object.keys(from) as TableName[]) {
    for (const record of valuesOf(from, table)) put(into, table, record);
  }
  return into;
}

export function addId(sets: IdSets, table: TableName, id: string): void {
  sets[table] = (sets[table] ?? new Set<string>()).add(id);
}

export function noLookups(): Lookups {
  return { assumed: {}, needed: {}, searches: new Map(), questions: new Map() };
}

export function addLookups(into: Lookups, from: Lookups): Lookups {
  for (const kind of ["assumed", "needed"] as const) {
    for (const [table, ids] of Object.entries(from[kind])) {
      for (const id of ids) addId(into[kind], table as TableName, id);
    }
  }
  for (const [key, search] of from.searches) into.searches.set(key, search);
  for (const [key, question] of from.questions) into.questions.set(key, question);
  return into;
}

export function mustRead(lookups: Lookups): boolean {
  return lookups.searches.size > 0 || Object.keys(lookups.needed).length > 0;
}

/** A session with nothing in it: new, or erased. */
export function blankSession(key: string, tenant: string, version: number): SessionRecord {
  return {
    key,
    tenant,
    name: null,
    version,
    activeAt: 0,
    lastEntry: 0,
    lastSeq: 0,
    snapshotSeq: 0,
    lockRound: null,
    lockUntil: 0,
    leaseSeconds: 0,
    live: {
      rounds: [],
      runs: [],
      completions: [],
      groups: [],
      groupAnnounces: [],
      afterSeq: 0,
      sentUntil: -1,
    },
    counts: {},
    period: 0,
    periodCounts: {},
    deadlines: null,
    dueAt: null,
    chats: [],
    host: null,
    lines: [],
    failures: [],
    streaks: [],
    sweptTo: 0,
  };
}
