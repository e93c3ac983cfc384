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
const SEARCH = "replyonce-search-";

export function hrefOf(address: Omit<PageAddress, "find">): string {
  const fields = Object.entries(address).map(([field, value]) => [field, String(value)]);
  return `#${new URLSearchParams(fields)}`;
}

/**
 * A search's text stays in the tab's storage, which a sign-out empties. In the URL it would stay in
 * the browser's history.
 */
export function searchHref(text: string): string {
  const number = crypto.getRandomValues(new Uint32Array(1)).join();
  sessionStorage.setItem(`${SEARCH}${number}`, text);
  return `#search=${number}`;
}

export function currentAddress(): PageAddress {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    session: fields.get("session") || undefined,
    entry: Number.parseInt(fields.get("entry") ?? "", 10) || undefined,
    find: sessionStorage.getItem(`${SEARCH}${fields.get("search")}`) ?? undefined,
  };
}
