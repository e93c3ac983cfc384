import type { ReadAnswer } from "../../schema/reads.ts";

/** Who is signed in. It stays in the tab's session storage, and nowhere else. */
export interface Account extends Pick<ReadAnswer<"stats">, "tenant" | "scope"> {
  key: string;
}

const ITEM = "replyonce-account";

export function storedAccount(): Account | undefined {
  return JSON.parse(sessionStorage.getItem(ITEM) ?? "null") ?? undefined;
}

export function storeAccount(account: Account): void {
  sessionStorage.setItem(ITEM, JSON.stringify(account));
}

/** Forgets the searches too. Other pages may share the origin, behind a proxy. */
export function forgetAccount(): void {
  const ours = Object.keys(sessionStorage).filter((item) => item.startsWith("replyonce-"));
  for (const item of ours) sessionStorage.removeItem(item);
}
