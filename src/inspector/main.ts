import { type Account, forgetAccount, storeAccount, storedAccount } from "./account.ts";
import { currentAddress, OVERVIEW } from "./address.ts";
import { connect } from "./api.ts";
import { overviewView, searchView } from "./overview/index.ts";
import { sessionView } from "./session/index.ts";
import { signInView } from "./sign-in.ts";
import { badge, button, type DomChild, el, fill } from "./ui/dom.ts";
import { icon } from "./ui/icons.ts";
import { onAllLoaded } from "./ui/states.ts";
import { currentPlace, Visit } from "./visit.ts";

let visit: Visit | undefined;

function signIn(account: Account): void {
  storeAccount(account);
  show();
}

function signOut(notice?: string): void {
  forgetAccount();
  show(notice);
}

function clear(): void {
  visit?.end();
  visit = undefined;
  fill(document.body);
}

function frame(title: string, view: HTMLElement, ...controls: DomChild[]): void {
  const brand = el("a", { class: "brand", href: OVERVIEW }, icon("logo"), "replyonce");
  const header = el("header", { class: "top" }, el("div", {}, brand, controls));
  document.title = `${title} · replyonce`;
  fill(document.body, header, el("main", {}, view));
  scrollTo(0, 0);
}

function viewOf(shown: Visit): [title: string, view: HTMLElement] {
  const { session, entry, find } = currentAddress();
  if (session !== undefined) return ["Session", sessionView(shown, session, entry)];
  if (find !== undefined) return ["Search", searchView(shown, find)];
  return ["Overview", overviewView(shown)];
}

function refresh(): void {
  visit?.rememberSpot();
  show();
}

function show(notice?: string): void {
  clear();
  const account = storedAccount();
  const { tenant } = currentPlace();
  // This history entry may be from another tenant's sign-in. Replace it, so that its session and
  // chat names are not shown.
  if (tenant !== undefined && tenant !== account?.tenant) history.replaceState(null, "", OVERVIEW);
  if (!account) {
    frame("Sign in", signInView(signIn, notice));
    document.querySelector("input")?.focus();
    return;
  }
  const api = connect(account.key, () => signOut("The service no longer accepts that key."));
  visit = new Visit(api, account, show);
  frame(
    ...viewOf(visit),
    !visit.mayWrite && badge("Read only"),
    button([icon("refresh"), el("span", { class: "wide-only" }, "Refresh")], refresh, "quiet"),
    button("Sign out", () => signOut(), "quiet"),
  );
  document.querySelector("h1")?.focus();
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element && event.target.closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || !visit || opensElsewhere || event.defaultPrevented) return;
  event.preventDefault();
  visit.go(link.href, link);
}

history.scrollRestoration = "manual";
addEventListener("click", followLink);
addEventListener("scrollend", () => visit?.rememberSpot());
addEventListener("popstate", () => show());
// The browser may cache this page and show it again after a sign-out, so empty it on leaving.
addEventListener("pagehide", clear);
addEventListener("pageshow", ({ persisted }) => persisted && show());
onAllLoaded(() => visit?.arrive());
show();
