import type { Problem, ProblemCode } from "../../schema/problem.ts";

/**
 * The service's own codes, and three for when it said nothing that can be read.
 *
 * @example
 * const isOutage = (code: ErrorCode) => code === "timeout" || code === "unreachable";
 */
export type ErrorCode = ProblemCode | "timeout" | "unreachable" | "bad-response";

interface Details {
  status?: number;
  errors?: Problem["errors"];
  retryAfterSeconds?: number;
  inboundState?: Problem["inboundState"];
  cause?: unknown;
}

/**
 * What a strict call, a read, `release`, `dismiss` or `erase` throws.
 *
 * @example
 * if (error instanceof ReplyonceError && error.code === "not-found") return;
 */
export class ReplyonceError extends Error {
  override readonly name = "ReplyonceError";
  readonly code: ErrorCode;
  readonly status: number | undefined;
  readonly errors: NonNullable<Problem["errors"]>;
  readonly retryAfterSeconds: number | undefined;
  /** With `round-in-progress`: where the refused round's `inbound` stands. */
  readonly inboundState: Problem["inboundState"];

  constructor(code: ErrorCode, message: string, details: Details = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.status = details.status;
    this.errors = details.errors ?? [];
    this.retryAfterSeconds = details.retryAfterSeconds;
    this.inboundState = details.inboundState;
  }
}

const REFUSALS: readonly ErrorCode[] = [
  "invalid-request",
  "not-found",
  "round-in-progress",
  "made-good",
  "too-large",
  "idempotency-conflict",
];

/** The service works, and turned down this one call. It stored nothing. */
export function isRefusal(error: ReplyonceError): boolean {
  return REFUSALS.includes(error.code);
}

/** For a `catch`: anything else is a bug, which failing open must not hide. */
export function expectReplyonceError(error: unknown): ReplyonceError {
  if (error instanceof ReplyonceError) return error;
  throw error;
}
