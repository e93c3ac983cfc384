// As libsql.ts, for the connection that rewrites the file. Both load with the first generation.
import { createRequire } from "node:module";

const LOADED = Symbol.for("replyonce.libsql/promise");
const scope = globalThis as { [LOADED]?: unknown };
scope[LOADED] ??= createRequire(import.meta.url)("libsql/promise");

export default scope[LOADED];
