import { problemStatus } from "../../schema/constants.ts";
import type { Problem, ProblemCode, Refusal } from "../../schema/problem.ts";

// With no `type`, RFC 9457 asks for the status's own phrase. `code` is what programs read.
const titles: Record<ProblemCode, string> = {
  "invalid-request": "Bad Request",
  unauthorized: "Unauthorized",
  forbidden: "Forbidden",
  "not-found": "Not Found",
  "round-in-progress": "Conflict",
  "made-good": "Conflict",
  "too-large": "Content Too Large",
  "idempotency-conflict": "Unprocessable Content",
  "session-busy": "Too Many Requests",
  "internal-error": "Internal Server Error",
  "storage-unavailable": "Service Unavailable",
};

export function problemResponse(refusal: Refusal): Response {
  const { code, detail, errors, inboundState, retryAfterSeconds } = refusal;
  const status = problemStatus[code];
  const problem: Problem = {
    type: "about:blank",
    title: titles[code],
    status,
    code,
    detail,
    errors,
    inboundState,
  };
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (retryAfterSeconds !== undefined) headers.set("retry-after", `${retryAfterSeconds}`);
  if (code === "unauthorized") headers.set("www-authenticate", "Bearer");
  return new Response(JSON.stringify(problem), { status, headers });
}
