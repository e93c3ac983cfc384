export { type Adapter, type AdapterOptions, createAdapter } from "./adapter.ts";
export type { QueryOptions, Turns } from "./turns.ts";
