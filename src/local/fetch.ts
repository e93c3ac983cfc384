import { requestOf } from "./in-memory.ts";
import type { NodeService } from "./service.ts";
import type { Service } from "./types.ts";

/** The URL of a service that has no port. The name is reserved, so it can lead to no other server. */
export const NO_ADDRESS = "http://replyonce.invalid";

/** A `fetch` that hands each request straight to the service. */
export function fetchOf(service: NodeService): Service["fetch"] {
  // As over a network, a caller that gives up does not undo its call.
  return (url, { signal, ...init } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const request = requestOf(url, init);
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      service
        .answerDirectly(request)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", abort));
    });
}
