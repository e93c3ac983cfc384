import type * as z from "zod";
import { limits } from "../../schema/constants.ts";
import { jsonFault } from "../../schema/json.ts";
import { type Problem, Refused } from "../../schema/problem.ts";

type InputFault = NonNullable<Problem["errors"]>[number];

const FAULTS_SHOWN = 20;
/** No hook has a list deeper than `/sent/0/files`. */
const LIST_DEPTH = 3;
/** A message's `payload` is free JSON, which its own schema limits by size. */
const PAYLOAD = /^(\/sent\/\d+)?\/payload$/;

function invalid(faults: InputFault[]): Refused {
  const errors = faults.slice(0, FAULTS_SHOWN);
  const detail = errors
    .map((fault) => `${fault.pointer || "The body"}: ${fault.detail}`)
    .join("; ");
  return new Refused("invalid-request", detail, { errors });
}

/** Writes a path as a JSON Pointer (RFC 6901). */
function pointerTo(path: PropertyKey[]): string {
  const escaped = (part: PropertyKey): string =>
    String(part).slice(0, limits.idLength).replaceAll("~", "~0").replaceAll("/", "~1");
  return path.map((part) => `/${escaped(part)}`).join("");
}

function detailOf(issue: z.core.$ZodIssue): string {
  const { path, input } = issue;
  if (path.length > 0 && (input ?? undefined) === undefined) return "is required";
  if (issue.code === "too_big" && typeof input === "string" && issue.origin === "string") {
    return `has ${input.length} characters, and the limit is ${issue.maximum}`;
  }
  return issue.message;
}

function faultsOf(issue: z.core.$ZodIssue): InputFault[] {
  if (issue.code !== "unrecognized_keys") {
    return [{ pointer: pointerTo(issue.path), detail: detailOf(issue) }];
  }
  return issue.keys.map((key) => ({
    pointer: pointerTo([...issue.path, key]),
    detail: "is not a known field",
  }));
}

export function validate<T>(schema: z.ZodType<T>, input: unknown): T {
  const { data, error } = schema.safeParse(input, { reportInput: true });
  if (error) throw invalid(error.issues.slice(0, FAULTS_SHOWN).flatMap(faultsOf));
  return data;
}

/**
 * Refuses a list that is too long before Zod sees it. Zod checks every item before the list's
 * length, and a body can hold a million items.
 */
function refuseLongLists(value: unknown, path: string[]): void {
  if (value === null || typeof value !== "object" || path.length > LIST_DEPTH) return;
  if (path.at(-1) === "payload" && PAYLOAD.test(pointerTo(path))) return;
  const count = Array.isArray(value) ? value.length : Object.keys(value).length;
  if (count > limits.listLength) {
    const detail = `has ${count} entries, and the limit is ${limits.listLength}`;
    throw invalid([{ pointer: pointerTo(path), detail }]);
  }
  for (const [key, item] of Object.entries(value)) refuseLongLists(item, [...path, key]);
}

/**
 * This decoder drops a byte order mark. It must be `fatal`, or two different Latin-1 chat ids could
 * decode to the same string.
 */
const utf8 = new TextDecoder("utf-8", { fatal: true });

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    const detail = "must be plain UTF-8: not Latin-1 or UTF-16, and not compressed with gzip";
    throw invalid([{ pointer: "", detail }]);
  }
}

export function parseBody(bytes: Uint8Array, { checkLists }: { checkLists: boolean }): unknown {
  const text = decode(bytes);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw invalid([
      { pointer: "", detail: `must be a JSON object, but ${jsonFault(text, error)}` },
    ]);
  }
  if (checkLists) refuseLongLists(body, []);
  return body;
}

/** An empty parameter, as in `?afterSeq=`, is absent. */
export function parseQuery(url: string): Record<string, string> {
  const query = new Map<string, string>();
  for (const [name, value] of new URL(url).searchParams) {
    if (query.has(name)) throw invalid([{ pointer: pointerTo([name]), detail: "is given twice" }]);
    if (value !== "") query.set(name, value);
  }
  return Object.fromEntries(query);
}
