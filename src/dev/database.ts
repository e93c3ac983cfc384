// A Worker reaches libSQL only over HTTP, so a local file is served to it as Turso would serve it.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import { Hrana, type Pipeline, wasLockedOut } from "./hrana.ts";

export interface EmbeddedDatabase {
  variables: { LIBSQL_URL: string; LIBSQL_AUTH_TOKEN: string };
  close(): Promise<void>;
}

const LOCK_WAIT_MS = 5_000;
const LOCK_POLL_MS = 20;

/**
 * Waits for another connection's lock here, since SQLite's own wait would stall the whole process,
 * reads included. A pipeline holds one transaction, so one that was locked out has stored nothing.
 */
async function answerWhenUnlocked(hrana: Hrana, request: IncomingMessage): Promise<object> {
  const { socket } = request;
  const pipeline = (await json(request)) as Pipeline;
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    const answer = hrana.answer(pipeline);
    if (!wasLockedOut(answer) || Date.now() >= deadline) return answer;
    await sleep(LOCK_POLL_MS);
    // The caller has left, or the service is stopping and has closed the database.
    if (socket.destroyed) return answer;
  }
}

export async function serveDatabase(file: string): Promise<EmbeddedDatabase> {
  const db = new Libsql(file);
  db.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma journal_mode = wal`);
  // `full` syncs every commit to disk, so that what was answered survives a power cut.
  db.exec("pragma synchronous = full; pragma busy_timeout = 0");
  const hrana = new Hrana(db);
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
      // A checkpoint moves every commit into the one file, so that a copy of it is a whole backup.
      db.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma wal_checkpoint(truncate)`);
      db.close();
    },
  };
}
