import type { Hook } from "../../schema/hooks/index.ts";
import type { ReplyonceError } from "./error.ts";
import type { Warning } from "./types.ts";

const FAILURES_TO_OPEN = 2;
const PAUSE_MS = 10_000;

/** Stops a host from waiting on a service that keeps failing, and warns once. */
export class Breaker {
  readonly #onWarning: (warning: Warning) => void;
  readonly #warnedRefusals = new Set<string>();
  #failures = 0;
  #pausedUntil = 0;

  constructor(onWarning: (warning: Warning) => void) {
    this.#onWarning = onWarning;
  }

  /** Whether to call the service now. After each pause, one call goes through as a probe. */
  allows(): boolean {
    if (this.#failures < FAILURES_TO_OPEN) return true;
    if (Date.now() < this.#pausedUntil) return false;
    this.#pausedUntil = Date.now() + PAUSE_MS;
    return true;
  }

  succeeded(): void {
    this.#failures = 0;
  }

  failed(hook: Hook, error: ReplyonceError): void {
    this.#pausedUntil = Date.now() + PAUSE_MS;
    if (this.#failures++ > 0) return;
    // Inside a host the service has no log, so this is where a full disk is first heard of.
    const cause = error.code === "storage-unavailable" ? ` ${error.message}` : "";
    this.#warn(
      error,
      `${hook} failed (${error.code}).${cause} Deciding locally until the service answers.`,
    );
  }

  /** Warns once for each kind of refusal. */
  refused(hook: Hook, error: ReplyonceError): void {
    // Hosts send receipts for messages that the service never recorded, such as a withheld one.
    if (hook === "receipts" && error.code === "not-found") return;
    // A platform that delivers a message twice is nothing to warn of.
    if (error.inboundState === "running" || error.inboundState === "handled") return;
    const kind = `${hook} was refused (${error.code})`;
    if (this.#warnedRefusals.has(kind)) return;
    this.#warnedRefusals.add(kind);
    const fields = error.errors.slice(0, 5).map(({ pointer }) => ` Check ${pointer}.`);
    this.#warn(error, `${kind}, so it was decided locally.${fields.join("")}`);
  }

  #warn({ code }: ReplyonceError, message: string): void {
    try {
      this.#onWarning({ code, message: `replyonce: ${message}` });
    } catch {
      // A broken logger must not cost the user a reply.
    }
  }
}
