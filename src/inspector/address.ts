// The URL's fragment says what the page shows. A view can then be linked to, and its session's name
// is never sent to a server's log.

export interface PageAddress {
  session?: string;
  /** The entry of that session to open at. */
  entry?: number;
  /** A chat, or part of a session's name, to search for. */
  find?: string;
}

export const OVERVIEW = "#";

export function hrefOf(address: PageAddress): string {
  const fields = Object.entries(address).map(([field, value]) => [field, String(value)]);
  return `#${new URLSearchParams(fields)}`;
}

export function currentAddress(): PageAddress {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    session: fields.get("session") || undefined,
    entry: Number.parseInt(fields.get("entry") ?? "", 10) || undefined,
    find: fields.get("find") || undefined,
  };
}
