// A Worker reaches libSQL only over HTTP, so a local file is served to it as Turso would serve it.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { openFile } from "../local/file.ts";
import { whenUnlocked } from "../local/sqlite.ts";
import { Hrana, type Pipeline, type PipelineAnswer, wasLockedOut } from "./hrana.ts";

export interface EmbeddedDatabase {
  variables: { LIBSQL_URL: string; LIBSQL_AUTH_TOKEN: string };
  close(): Promise<void>;
}

/** A pipeline holds one transaction, so one that was locked out has stored nothing. */
async function answerWhenUnlocked(hrana: Hrana, request: IncomingMessage): Promise<unknown> {
  const { socket } = request;
  const pipeline = (await json(request)) as Pipeline;
  let answer: PipelineAnswer | undefined;
  await Promise.allSettled([
    whenUnlocked(() => {
      // The caller has left, or the service is stopping and has closed the database.
      if (answer && socket.destroyed) return;
      answer = hrana.answer(pipeline);
      if (wasLockedOut(answer)) throw Object.assign(new Error("Locked."), { code: "SQLITE_BUSY" });
    }),
  ]);
  return answer;
}

export async function serveDatabase(file: string): Promise<EmbeddedDatabase> {
  const sqlite = await openFile(file);
  const hrana = new Hrana(sqlite);
  const token = randomBytes(24).toString("base64url");
  const wanted = Buffer.from(`Bearer ${token}`);

  const server = createServer(async (request, response) => {
    const given = Buffer.from(request.headers.authorization ?? "");
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) {
      return response.writeHead(401).end();
    }
    if (request.url !== "/v2/pipeline") return response.writeHead(404).end();
    try {
      const answer = JSON.stringify(await answerWhenUnlocked(hrana, request));
      await sqlite.rewriting;
      response.setHeader("content-type", "application/json").end(answer);
    } catch {
      response.writeHead(400).end();
    }
  });
  // Closing an idle connection can race the Worker's next request, which would then be a 503.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { port } = server.address() as AddressInfo;
  return {
    variables: { LIBSQL_URL: `http://127.0.0.1:${port}`, LIBSQL_AUTH_TOKEN: token },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
      sqlite.close();
    },
  };
}
