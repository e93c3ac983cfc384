// Version 0.1.0 read a time such as "20261227120000" as Unix time, and hashed that reading into the
// call's fingerprint. A call that it stored matches its replay only when it is read that way again.
import { fromUnixTime, isCalendarDigits } from "../../schema/values.ts";

type JsonObject = Record<string, unknown>;

function isMisread({ sentAt }: JsonObject): boolean {
  return isCalendarDigits(String(sentAt));
}

function asUnixTime(message: JsonObject): JsonObject {
  if (!isMisread(message)) return message;
  return { ...message, sentAt: new Date(fromUnixTime(Number(message.sentAt))).toISOString() };
}

/**
 * Returns a valid body as version 0.1.0 read it, or undefined if that is no different. Only
 * `sentAt` matters, since no other time is part of a fingerprint.
 */
export function withReleasedTimes(json: unknown): object | undefined {
  const body = json as JsonObject & { sent?: JsonObject[] | null };
  if (body.sent?.some(isMisread)) return { ...body, sent: body.sent.map(asUnixTime) };
  return isMisread(body) ? asUnixTime(body) : undefined;
}
