// Reads what a host's `send` threw. Each library has its own errors, so they are told apart by their fields.
import { ERROR_LENGTH, RATE_LIMIT, retryAfterIn, stateOfStatus, toDelay } from "./results.ts";
import type { Receipt } from "./types.ts";

/** Node's and Bun's codes for a connection that was never made, so that nothing can have arrived. */
const NEVER_CONNECTED = new Set<unknown>([
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "UND_ERR_CONNECT_TIMEOUT",
  "ConnectionRefused",
  "FailedToOpenSocket",
]);
/** The fields in which libraries keep the socket's error, or the platform's answer. */
const INNER = ["cause", "error", "original", "originalError", "response", "body", "data"];
const DEEPEST = 6;

type Fields = Record<string, unknown>;

/** A timeout or a reset can come after the platform took the message, so most errors are `unknown`. */
export function receiptOfThrown(thrown: unknown): Receipt {
  const layers = layersOf(thrown, DEEPEST);
  const error = String(thrown).slice(0, ERROR_LENGTH);
  if (!layers.some((layer) => neverConnected(layer) || asksToWait(layer))) {
    return { state: "unknown", error };
  }
  const afterSeconds = layers.map(waitOf).find((seconds) => seconds !== undefined);
  return { state: "retry", afterSeconds, error };
}

function layersOf(thrown: unknown, depth: number): Fields[] {
  if (typeof thrown !== "object" || thrown === null || depth === 0) return [];
  const layer = thrown as Fields;
  return [layer, ...INNER.flatMap((field) => layersOf(layer[field], depth - 1))];
}

function neverConnected({ code, syscall, errors }: Fields): boolean {
  if (NEVER_CONNECTED.has(code) || syscall === "connect") return true;
  // Node tries each of a host's addresses, and reports them together.
  return Array.isArray(errors) && errors.length > 0 && errors.map(Object).every(neverConnected);
}

function asksToWait({ status, statusCode, error_code, code, name, error }: Fields): boolean {
  const isLimited = [code, name, error].some(
    (one) => typeof one === "string" && RATE_LIMIT.test(one),
  );
  return isLimited || stateOfStatus(Number(status ?? statusCode ?? error_code)) === "retry";
}

function waitOf(layer: Fields): number | undefined {
  // discord.js has `timeToReset`, and its `retryAfter` is in milliseconds too.
  const milliseconds = layer.retryAfterMs ?? (layer.timeToReset && layer.retryAfter);
  if (typeof milliseconds === "number") return toDelay(milliseconds / 1000);
  return toDelay(
    layer.retryAfter ?? Object(layer.parameters).retry_after ?? retryAfterIn(layer.headers),
  );
}
