import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { forgivingServer } from "../support/server.ts";

export const faults = {
  reset: ({ response }) => response.destroy(),
  hang: () => {},
  /** The service stores the call, and its answer never comes back. */
  loseAnswer: async ({ response, forward }) => {
    await forward();
    response.destroy();
  },
  answer:
    (status, body, headers = {}) =>
    ({ response }) =>
      response.writeHead(status, headers).end(JSON.stringify(body)),
};

/** A loopback proxy to the service. `fail(fault, {path, times})` applies until `heal()`. */
export async function startProxy(target) {
  const calls = [];
  let rule = null;
  const server = forgivingServer(async (request, response) => {
    const { url: path, method } = request;
    const body = await buffer(request);
    calls.push({ path, at: Date.now(), headers: request.headers, body: body.toString() });
    const { host, connection, "content-length": length, ...headers } = request.headers;
    const forward = () =>
      fetch(new URL(path, target), { method, headers, body: method === "POST" ? body : undefined });
    if (rule && path.includes(rule.path) && rule.times-- > 0) {
      return rule.fault({ response, forward });
    }
    const answer = await forward();
    const retryAfter = answer.headers.get("retry-after");
    response.writeHead(answer.status, retryAfter ? { "retry-after": retryAfter } : {});
    response.end(await answer.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    fail(fault, { path = "", times = Number.POSITIVE_INFINITY } = {}) {
      rule = { fault, path, times };
    },
    heal() {
      rule = null;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
