// Code outside a session, such as a tenant's outbox, takes time, chance and `fetch` from the runtime.
import { type Storage, travel } from "./database.ts";
import type { World } from "./world.ts";

/** All that is read of a request to the database. A real one's streams cost a tenth of the run. */
class PlainRequest {
  readonly text: () => Promise<string>;

  constructor(_url: string, { body }: { body: string }) {
    this.text = async () => body;
  }
}

/** Puts the world's own in their place. Returns a function that gives the real ones back. */
export function takeOverRuntime(world: World, storage: Storage): () => void {
  const { fetch, setTimeout, clearTimeout, Request } = globalThis;
  const { now } = Date;
  const { random } = Math;
  Date.now = () => world.clock.now;
  Math.random = () => world.random.fraction();
  Object.assign(globalThis, {
    Request: PlainRequest,
    fetch: (request: Request) => travel(world, storage, {}, request),
    setTimeout: (wake: () => void, delay: number) => world.clock.after(Math.ceil(delay), wake),
    clearTimeout: (timer: Parameters<typeof clearTimeout>[0] | (() => void)) =>
      typeof timer === "function" ? timer() : clearTimeout(timer),
  });
  return () => {
    Date.now = now;
    Math.random = random;
    Object.assign(globalThis, { fetch, setTimeout, clearTimeout, Request });
  };
}
