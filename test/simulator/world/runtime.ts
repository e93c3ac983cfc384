// Code outside a session, such as a tenant's outbox, takes time, chance and `fetch` from the runtime.
import { type Storage, travel } from "./database.ts";
import type { World } from "./world.ts";

/** Puts the world's own in their place. Returns a function that gives the real ones back. */
export function takeOverRuntime(world: World, storage: Storage): () => void {
  const { fetch, setTimeout, clearTimeout } = globalThis;
  const { now } = Date;
  const { random } = Math;
  Date.now = () => world.clock.now;
  Math.random = () => world.random.fraction();
  Object.assign(globalThis, {
    fetch: (request: Request) => travel(world, storage, {}, request),
    setTimeout: (wake: () => void, delay: number) => world.clock.after(Math.ceil(delay), wake),
    clearTimeout: (timer: Parameters<typeof clearTimeout>[0] | (() => void)) =>
      typeof timer === "function" ? timer() : clearTimeout(timer),
  });
  return () => {
    Date.now = now;
    Math.random = random;
    Object.assign(globalThis, { fetch, setTimeout, clearTimeout });
  };
}
