import * as z from "zod";
import { limits } from "./constants.ts";

/** A field that may be left out. On the wire, `null` means the same. */
export function optional<T extends z.ZodType>(schema: T) {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

export function withDefault<T extends z.ZodType>(schema: T, fallback: z.output<T>) {
  return schema
    .nullish()
    .meta({ default: fallback })
    .transform((value): z.output<T> => value ?? fallback);
}

export function list<T extends z.ZodType>(item: T) {
  return z.array(item).max(limits.listLength);
}

/** One of some lower-case words, in any letter case. */
export function choice<const T extends readonly [string, ...string[]]>(words: T) {
  const lowerCase = (word: T[number]): unknown =>
    typeof word === "string" ? word.toLowerCase() : word;
  return z.preprocess(lowerCase, z.enum(words));
}

/** A host that cuts a text inside an emoji sends half a character, which UTF-8 cannot store. */
export const text = z
  .string()
  .max(limits.textLength)
  .overwrite((value) => value.toWellFormed());

// Unlike a text, an id is refused rather than fixed: fixing could make two ids equal.
export const name = z
  .string()
  .min(1)
  .max(limits.idLength)
  .refine((value) => value.isWellFormed() && !value.includes("\0"), {
    error: "must be well-formed Unicode, without NUL",
  });

export const id = z
  .union([name, z.int()], { error: "must be a string or a safe integer" })
  .transform(String);

export const session = id.describe("Names one agent's conversation. Its calls take effect in turn");

/** A platform's id that may not exist. Hosts write that as null, as "", or not at all. */
export const idIfAny = z
  .union([z.literal(""), id], {
    error: `must be a safe integer, or a string of at most ${limits.idLength}`,
  })
  .nullable()
  .transform((value) => value || undefined)
  .optional();

const rfc3339 = z.iso.datetime({ offset: true });
const SQLITE_TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?$/;
const OFFSET_WITHOUT_COLON = /([+-]\d\d)(\d\d)$/;
const DIGITS = /^\d+(\.\d+)?$/;
/**
 * Matches YYYYMMDD, perhaps followed by HHMM or HHMMSS. These cannot be mistaken for Unix times,
 * which with the same digits would be before 1977 or after 2570.
 */
const CALENDAR_DIGITS = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d(?:\.\d+)?)?)?$/;
/**
 * Matches a number with as many digits as a date, such as 27122026, which is refused as ambiguous.
 * A Unix time of our day has 10 or 13 digits.
 */
const DATE_LENGTH = /^(\d{6}|\d{8}|\d{12}|\d{14})$/;
// A Unix time from here up is read as milliseconds. This value is the year 5138 in seconds and 1973
// in milliseconds, so no real time is misread.
const FIRST_IN_MILLISECONDS = 1e11;
const YEAR_10000 = 253_402_300_800_000;

function fromUnixTime(count: number): number {
  return Math.round(count < FIRST_IN_MILLISECONDS ? count * 1000 : count);
}

function toMilliseconds(value: string | number): number {
  const [, year, month, day, hour = "00", minute = "00", second = "00"] =
    CALENDAR_DIGITS.exec(String(value)) ?? [];
  if (year) return toMilliseconds(`${year}-${month}-${day} ${hour}:${minute}:${second}`);
  if (typeof value === "number") return fromUnixTime(value);
  if (DATE_LENGTH.test(value)) return Number.NaN;
  if (DIGITS.test(value)) return fromUnixTime(Number(value));
  const zoned = SQLITE_TIME.test(value) ? `${value}Z` : value;
  const spelled = zoned.toUpperCase().replace(" ", "T").replace(OFFSET_WITHOUT_COLON, "$1:$2");
  return rfc3339.safeParse(spelled).success ? Date.parse(spelled) : Number.NaN;
}

const TIME_FORMS =
  "RFC 3339 with a zone, YYYY-MM-DD HH:MM:SS or YYYYMMDDHHMMSS (UTC), or Unix seconds or milliseconds";

/** A point in time, as Unix milliseconds once parsed. */
export const time = z
  .union([z.string(), z.number()], { error: `must be a time: ${TIME_FORMS}` })
  .describe(TIME_FORMS)
  .transform(toMilliseconds)
  .refine((at) => at >= 0 && at < YEAR_10000, { error: `must be a time: ${TIME_FORMS}` });
