// The plugin's bundle takes `libsql` from here. OpenClaw loads each generation of a plugin from a
// fresh copy of its files, and two copies of SQLite in one process cannot see each other's locks.
import { createRequire } from "node:module";

const LOADED = Symbol.for("replyonce.libsql");
const scope = globalThis as { [LOADED]?: unknown };
scope[LOADED] ??= createRequire(import.meta.url)("libsql");

export default scope[LOADED];
