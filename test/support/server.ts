import { createServer } from "node:http";

/**
 * A server that drops a request which it cannot finish, as a network would. A request may still be
 * under way when a test kills its caller or stops the service behind it.
 */
export function forgivingServer(handle) {
  return createServer((request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
}
