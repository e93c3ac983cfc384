import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { NodeService } from "./service.ts";

export const LOOPBACK = "127.0.0.1";
/** Longer than a proxy keeps an idle connection, so that we never close one under its next call. */
const KEEP_ALIVE_MS = 125_000;
/** How long the last answers get to leave, once the service has closed. */
const FLUSH_MS = 1_000;

export interface Listening {
  /** Where this machine reaches it. */
  url: string;
  server: Server;
  /** Stops listening, and closes the service. */
  close(): Promise<void>;
}

export function portFault(port: number, host: string, cause: unknown): Error {
  const { code } = cause as NodeJS.ErrnoException;
  const fault = code === "EADDRINUSE" ? "is in use" : `cannot be opened on ${host} (${code})`;
  return new Error(`Port ${port} ${fault}. Choose another.`, { cause });
}

/** Serves the service over HTTP. If the port cannot be had, it closes the service. */
export async function listen(service: NodeService, port: number, host: string): Promise<Listening> {
  // By default Hono replaces the global `Request` and `Response`, which belong to our host.
  const listener = getRequestListener(service.answer, { overrideGlobalObjects: false });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    await service.close();
    throw portFault(port, host, cause);
  }

  async function close(): Promise<void> {
    const ended = new Promise((resolve) => server.close(resolve));
    await service.close();
    setImmediate(() => server.closeIdleConnections());
    const timer = setTimeout(() => server.closeAllConnections(), FLUSH_MS);
    await ended;
    clearTimeout(timer);
  }
  return { url: urlOf(server.address() as AddressInfo), server, close };
}

function urlOf({ address, port }: AddressInfo): string {
  if (address === "0.0.0.0" || address === "::") return `http://${LOOPBACK}:${port}`;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}
