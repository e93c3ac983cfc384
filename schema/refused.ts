// It loads no Zod, so that the client can run the rules too.
import type { Problem, ProblemCode } from "./problem.ts";

/** Why a call was refused, as plain data: an error loses its class on its way out of an object. */
export type Refusal = Pick<Problem, "code" | "detail" | "errors" | "inboundState"> & {
  retryAfterSeconds?: number;
};

/** Carries a refusal up to the one place, in each layer, that turns it into a value. */
export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(code: ProblemCode, detail: string, more?: Omit<Refusal, "code" | "detail">) {
    super(detail);
    this.refusal = { code, detail, ...more };
  }
}
