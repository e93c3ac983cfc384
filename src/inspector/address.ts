// What is on show is named in the URL's fragment, so it can be linked to and reaches no log.

export interface Address {
  session?: string;
  /** The entry of that session to open at. */
  entry?: number;
  /** A chat, or part of a session's name, to search for. */
  find?: string;
}

export const OVERVIEW = "#";

export function hrefOf(address: Address): string {
  const fields = Object.entries(address).map(([field, value]) => [field, String(value)]);
  return `#${new URLSearchParams(fields)}`;
}

export function currentAddress(): Address {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    session: fields.get("session") || undefined,
    entry: Number.parseInt(fields.get("entry") ?? "", 10) || undefined,
    find: fields.get("find") || undefined,
  };
}
