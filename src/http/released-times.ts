// Version 0.1.0 read a time such as "20261227120000" as Unix time, and hashed that reading into the
// call's fingerprint. A call that it stored matches its replay only when it is read that way again.
import { fromUnixTime, isCalendarDigits } from "../../schema/values.ts";

type Fields = Record<string, unknown>;

function isMisread({ sentAt }: Fields): boolean {
  return isCalendarDigits(String(sentAt));
}

function asUnixTime(message: Fields): Fields {
  if (!isMisread(message)) return message;
  return { ...message, sentAt: new Date(fromUnixTime(Number(message.sentAt))).toISOString() };
}

/** A valid body as 0.1.0 read it, where that differs. Only `sentAt` is ever in a fingerprint. */
export function withReleasedTimes(json: unknown): object | undefined {
  const body = json as Fields & { sent?: Fields[] | null };
  if (body.sent?.some(isMisread)) return { ...body, sent: body.sent.map(asUnixTime) };
  return isMisread(body) ? asUnixTime(body) : undefined;
}
