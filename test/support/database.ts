import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { serveDatabase } from "../../src/dev/database.ts";
import { forgivingServer } from "./server.ts";
import { scratchFolder } from "./service.ts";

/**
 * A real database behind a proxy that a test can disturb. `around` is given each request's body, a
 * function that passes it on, and the response. Where it returns nothing, the connection is cut.
 */
export async function databaseForTest() {
  const folder = scratchFolder();
  const { variables, close } = await serveDatabase(join(folder, "test.db"));
  const database = { trips: 0, around: (_body, forward) => forward(), variables };

  const proxy = forgivingServer(async (request, response) => {
    const body = await text(request);
    const headers = { authorization: request.headers.authorization };
    const forward = async () =>
      (
        await fetch(`${variables.LIBSQL_URL}${request.url}`, { method: "POST", headers, body })
      ).text();
    database.trips += 1;
    const answer = await database.around(body, forward, response);
    if (answer === undefined) response.destroy();
    else response.setHeader("content-type", "application/json").end(answer);
  });
  proxy.keepAliveTimeout = 0;
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  database.variables = { ...variables, LIBSQL_URL: `http://127.0.0.1:${proxy.address().port}` };

  onTestFinished(async () => {
    proxy.close().closeAllConnections();
    await close();
    rmSync(folder, { recursive: true });
  });
  return database;
}
