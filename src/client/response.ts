import { problemStatus } from "../../schema/constants.ts";
import type { Problem } from "../../schema/problem.ts";
import { ReplyonceError } from "./error.ts";

/** The service's answer, or its problem as an error. Every answer has the field `expected`. */
export function readResponse(response: Response, text: string, expected: string): object {
  const body = parseObject(text);
  if (response.ok && body && expected in body) return body;

  const { status } = response;
  const details = { status, retryAfterSeconds: retryAfter(response.headers.get("retry-after")) };
  if (body && isProblem(body)) {
    const fields = (body.errors ?? []).map(({ pointer, detail }) => `${pointer}: ${detail}`);
    // Where one field is at fault, the problem's own detail is already that field's line.
    const message = [...new Set([body.detail, ...fields])].join("\n");
    const { errors, inboundState } = body;
    throw new ReplyonceError(body.code, message, { ...details, errors, inboundState });
  }
  // A proxy in front of the service may have a lower limit, and a page of its own.
  if (status === 413) throw new ReplyonceError("too-large", "The body is too large.", details);
  throw new ReplyonceError("bad-response", `This HTTP ${status} is not replyonce's.`, details);
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function isProblem(body: object): body is Problem {
  return "code" in body && Object.hasOwn(problemStatus, String(body.code));
}

/** The header holds seconds or a date. */
function retryAfter(header: string | null): number | undefined {
  if (header === null) return undefined;
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
