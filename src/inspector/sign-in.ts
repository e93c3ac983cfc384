import type { Account } from "./account.ts";
import { connect } from "./api.ts";
import { el, field, fill, form } from "./ui/dom.ts";
import { action } from "./ui/states.ts";

async function accountOf(key: string): Promise<Account> {
  // A header cannot carry other characters, and the browser would report that as an outage.
  if (!/^[!-~]+$/.test(key)) throw new Error("A key has no spaces, and only ASCII characters.");
  const { tenant, scope } = await connect(key).stats({ days: 1 });
  return { key, tenant, scope };
}

export function signInView(onAccepted: (account: Account) => void, notice?: string): HTMLElement {
  const submit = el("button", { class: "button primary" }, "Sign in");
  const { run, alert } = action(submit);
  fill(alert, notice);
  const signIn = (key: string): Promise<void> => run(async () => onAccepted(await accountOf(key)));
  return form(
    "card sign-in",
    (typed) => signIn(typed("key")),
    el("h1", {}, "See what was sent, and why"),
    el("p", { class: "muted" }, "Enter a tenant's key. It is kept in this tab until you close it."),
    field("Key", { name: "key", type: "password", required: true }),
    alert,
    submit,
    el(
      "p",
      { class: "muted small" },
      ["Keys are set in ", el("code", {}, "REPLYONCE_KEYS"), ". "],
      ["A local service with none keeps its own in ", el("code", {}, ".replyonce/key"), "."],
    ),
  );
}
