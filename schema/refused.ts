// This file loads no Zod, so that the client can run the rules too.
import type { Problem, ProblemCode } from "./problem.ts";

/**
 * Why a call was refused. It is plain data, because an error that is thrown out of a Durable Object
 * loses its class.
 */
export type Refusal = Pick<Problem, "code" | "detail" | "errors" | "inboundState"> & {
  retryAfterSeconds?: number;
};

/** Thrown to refuse a call. Each layer catches it in one place, and turns it into a `Refusal`. */
export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(code: ProblemCode, detail: string, more?: Omit<Refusal, "code" | "detail">) {
    super(detail);
    this.refusal = { code, detail, ...more };
  }
}
