import type { Question, Verdict, Verdicts } from "../../schema/judge.ts";
import type { Sender } from "../../schema/sending.ts";
import type {
  Changes,
  Lookups,
  MessageRecord,
  Records,
  Search,
  SessionRecord,
  SessionState,
} from "../../schema/state.ts";
import type { TableName } from "../../schema/tables/index.ts";
import type { Judge } from "../judge/judge.ts";
import { assert } from "./assert.ts";
import { addId, noLookups, put, valuesOf } from "./state.ts";

/**
 * The clock, the randomness and the judge for one call. They are passed in so that deciding stays
 * pure and repeatable.
 */
export interface Given {
  now: number;
  /** A random string of at most 20 characters, from which the call's new ids are made. */
  nonce: string;
  judge: Judge;
  /** What a model has answered so far. Absent where no model is set. */
  verdicts?: Verdicts;
  sender?: Sender;
}

/** One decision, as it is counted and logged. */
export interface Note {
  action: string;
  reason: string;
}

/**
 * One call's view of a session: the stored state, with the call's own changes laid over it.
 *
 * A draft does no I/O, and only part of a session is in memory. So a rule may ask for a record
 * that is stored but not here. The draft then answers that there is none, and notes the question in
 * `lookups`. The caller reads what was noted, throws the draft away, and decides the call again.
 * A rule must therefore survive a missing record, but need not be right without it.
 */
export class Draft {
  readonly now: number;
  readonly judge: Judge;
  /** The process that will send what this call records. Its rows wait in their routes' lines. */
  readonly sender: Sender | undefined;
  readonly changes: Changes;
  readonly lookups: Lookups = noLookups();
  readonly notes: Note[] = [];
  /** The highest `seq` before this call. */
  readonly earlierSeq: number;
  /** Texts that the host is left to send. They are evidence in this call, and are never stored. */
  readonly advice: MessageRecord[] = [];
  readonly #state: SessionState;
  readonly #nonce: string;
  readonly #verdicts: Verdicts | undefined;
  #rows: MessageRecord[] | undefined;
  #ids = 0;

  constructor(state: SessionState, { now, nonce, judge, verdicts, sender }: Given) {
    this.now = now;
    this.judge = judge;
    this.sender = sender;
    this.changes = { session: state.session, records: {}, erase: false };
    this.earlierSeq = state.session.lastSeq;
    this.#state = state;
    this.#nonce = nonce;
    this.#verdicts = verdicts;
  }

  get hasModel(): boolean {
    return this.#verdicts !== undefined;
  }

  get session(): Readonly<SessionRecord> {
    return this.changes.session;
  }

  get hasChanged(): boolean {
    return this.session !== this.#state.session || Object.keys(this.changes.records).length > 0;
  }

  update(fields: Partial<SessionRecord>): void {
    this.changes.session = { ...this.session, ...fields };
  }

  /**
   * Looks up an id that the host chose and that is most likely new. If it is not in memory, it is
   * assumed not to exist, and the commit checks that.
   */
  find<T extends TableName>(table: T, id: string): Records[T] | undefined {
    return this.#lookUp(table, id, "assumed");
  }

  /**
   * Looks up a record that most likely exists, such as one that another record names. If it is not
   * in memory, it is read and the call is decided again.
   */
  recall<T extends TableName>(table: T, id: string | null | undefined): Records[T] | undefined {
    return id === null || id === undefined ? undefined : this.#lookUp(table, id, "needed");
  }

  recallAll<T extends TableName>(table: T, ids: readonly string[]): Records[T][] {
    return ids.flatMap((id) => this.recall(table, id) ?? []);
  }

  /**
   * Asks for the matching records to be read. `all` and `rows` show them when the call is decided
   * again.
   */
  search(search: Search): void {
    const key = JSON.stringify(search);
    if (!this.#state.asked?.searches.has(key)) this.lookups.searches.set(key, search);
  }

  /**
   * Looks up a model's verdict. If the model has not been asked yet, it is asked and the call is
   * decided again. Without a verdict, the built-in rules decide.
   */
  verdictOn(question: Question): Verdict | undefined {
    if (!this.#verdicts) return undefined;
    const key = JSON.stringify(question);
    if (!this.#verdicts.has(key)) this.lookups.questions.set(key, question);
    return this.#verdicts.get(key) ?? undefined;
  }

  /** A table's records that are in memory, oldest first. */
  all<T extends "messages" | "withheld" | "completions" | "runs">(table: T): Records[T][] {
    const changed = this.changes.records[table];
    return valuesOf(this.#state.records, table)
      .filter((record) => !changed?.has(record.id))
      .concat(valuesOf(this.changes.records, table))
      .sort((a, b) => a.entry - b.entry);
  }

  /** `all("messages")`, sorted once and then kept up to date, since every judgement walks it. */
  get rows(): readonly MessageRecord[] {
    this.#rows ??= this.all("messages");
    return this.#rows;
  }

  /** Stores a record whose id has been looked up, whether or not it was found. */
  put<T extends TableName>(table: T, record: Records[T]): Records[T] {
    // A commit inserts every record that it has not read. Without a lookup, that insert could
    // collide with a stored record.
    const wasLookedUp = this.#inMemory(table, record.id) || this.#wasAsked(table, record.id);
    assert(wasLookedUp, "A record is looked up before it is put");
    return this.add(table, record);
  }

  /** Stores a record whose id cannot be in use, because this call made it. */
  add<T extends TableName>(table: T, record: Records[T]): Records[T] {
    put(this.changes.records, table, record);
    if (table === "messages") this.#placeRow(record as MessageRecord);
    return record;
  }

  /** Changes some fields of a record, on top of whatever this call has already changed in it. */
  change<T extends TableName>(
    table: T,
    { id }: { id: string },
    fields: Partial<Records[T]>,
  ): Records[T] {
    const record = this.#inMemory(table, id);
    assert(record, "Only a record in memory is changed");
    return this.add(table, { ...record, ...fields });
  }

  /** A new record's place in the timeline. */
  enter(): { entry: number; at: number } {
    this.update({ lastEntry: this.session.lastEntry + 1 });
    return { entry: this.session.lastEntry, at: this.now };
  }

  /**
   * Makes an id of at most 25 characters, so that a host can pass it to Discord as a message's
   * nonce.
   */
  newId(prefix: "m" | "w" | "a" | "d"): string {
    return `${prefix}${this.#nonce}${(this.#ids++).toString(36)}`;
  }

  note(action: string, reason: string): void {
    this.notes.push({ action, reason });
  }

  #placeRow(row: MessageRecord): void {
    const rows = this.#rows;
    if (!rows) return;
    const before = rows.findLastIndex(({ seq }) => seq <= row.seq);
    if (rows[before]?.seq === row.seq) rows[before] = row;
    else rows.splice(before + 1, 0, row);
  }

  #inMemory<T extends TableName>(table: T, id: string): Records[T] | undefined {
    return this.changes.records[table]?.get(id) ?? this.#state.records[table]?.get(id);
  }

  #wasAsked(table: TableName, id: string): boolean {
    return includes(this.lookups, table, id) || includes(this.#state.asked, table, id);
  }

  #lookUp<T extends TableName>(
    table: T,
    id: string,
    kind: "assumed" | "needed",
  ): Records[T] | undefined {
    const record = this.#inMemory(table, id);
    if (!record && !includes(this.#state.asked, table, id)) addId(this.lookups[kind], table, id);
    return record;
  }
}

function includes(lookups: Lookups | undefined, table: TableName, id: string): boolean {
  return Boolean(lookups?.assumed[table]?.has(id) || lookups?.needed[table]?.has(id));
}
