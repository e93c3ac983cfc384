import { limits } from "../../../schema/constants.ts";

/** A tool's input and its response can have any shape. */
function valueAt(holder: unknown, name: string): unknown {
  const has = typeof holder === "object" && holder !== null && Object.hasOwn(holder, name);
  return has ? Reflect.get(holder, name) : undefined;
}

export function stringAt(holder: unknown, name: string): string | undefined {
  const value = valueAt(holder, name);
  return typeof value === "string" ? value : undefined;
}

/** Cuts a text to the hooks' limit. Use it only for texts that are recorded and never sent. */
export function excerpt(text?: string): string | undefined {
  return text?.slice(0, limits.textLength);
}
