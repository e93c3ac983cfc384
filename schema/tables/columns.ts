import { integer, text } from "drizzle-orm/sqlite-core";
import type { AttentionKind } from "../attention.ts";

export const json = <T>() => text({ mode: "json" }).$type<T>();

export const flag = () => integer({ mode: "boolean" }).notNull();

/** A flag or a list that was added to a table with rows in it, and so needs a default. */
export const flagOff = () => flag().default(false);
export const emptyList = <T>() => json<T[]>().notNull().default([]);

/** When a record joined the attention list, or will join it. Null if it is not on the list. */
export const attentionAt = () => integer();

/** An operator took the record off the attention list. It keeps what an undo must put back. */
export interface Dismissal {
  at: number;
  kind: AttentionKind;
  /** The `attentionAt` that the record had. */
  listedAt: number;
}

export const dismissal = () => json<Dismissal>();

/** A user's text, kept as a JSON string: SQLite's drivers cut a plain one short at a NUL. */
export const prose = () => json<string>();

/** Every record has an id within its session. Times are Unix milliseconds. */
export const keyed = () => ({ sessionKey: text().notNull(), id: text().notNull() });

/** `entry` numbers a session's records 1, 2, 3… across tables. It is the timeline's order. */
export const entered = () => ({ ...keyed(), entry: integer().notNull(), at: integer().notNull() });
