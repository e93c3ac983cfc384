import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { forgivingServer } from "../support/server.ts";

/** Serves `handle(body, request, response)` on loopback until the test ends. Returns its URL. */
export async function serveJson(handle) {
  const server = forgivingServer(async (request, response) => {
    const body = await text(request);
    const { headers } = request;
    const fields = /form/.test(headers["content-type"])
      ? Object.fromEntries(await new Response(body, { headers }).formData())
      : JSON.parse(body || "{}");
    await handle(fields, request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
