import { limits } from "../../../schema/constants.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { userAt } from "../../../schema/routes.ts";
import type { Caution } from "../../../schema/timeline.ts";
import { CAUTIONS, unusual } from "../../wording/cautions.ts";
import { RELEASE_DELAY } from "../../wording/reasons.ts";
import { button, type DomChild, el, field, fill, form } from "../ui/dom.ts";
import { messageOf, wasRefused } from "../ui/failures.ts";
import { route } from "../ui/format.ts";
import { action } from "../ui/states.ts";
import { fileList, prose } from "./text.ts";

/** A withheld text, a result's findings, or a message that did not arrive. */
export interface Releasable {
  id: string;
  /** The entry that shows it. */
  entry: number;
  text: string;
  files: string[];
  to?: Route;
  cautions: Caution[];
  isResend?: boolean;
}

export interface Released {
  /** What happened, for the operator. */
  words: DomChild;
  messageId?: string;
}

interface ReleaseHandlers {
  send(to: Route | undefined, force: boolean): Promise<Answer<"release">>;
  /** Called once the dialog has closed, where the text was released or may have been. */
  onChanged(outcome: Released): void;
}

const PENDING = `${RELEASE_DELAY} It cannot be taken back.`;
const UNDER_WAY = "Releasing… It is too late to cancel.";
const SAFE_TO_REPEAT = "It may have been released all the same. Trying again is safe.";
const IN_DOUBT =
  "The release had no answer, so it may have worked. Its entry shows whether it did.";
const SECOND_COPY = "Send a second copy";
const TAKEN = "Someone had already released this text, to another chat. Nothing more was sent.";

// The fields for a route. They start empty, because a suggested value that is accepted in haste
// could be the wrong chat.
function routeFields(): DomChild {
  const maxLength = limits.idLength;
  return [
    el("p", {}, "This text has no user's chat to go to. Where should it be sent?"),
    el(
      "div",
      { class: "fields" },
      field("Channel type", { name: "channelType", maxLength, placeholder: "such as telegram" }),
      field("Platform id", { name: "platformId", maxLength }),
      field("Thread id (optional)", { name: "threadId", maxLength }),
    ),
  ];
}

function typedRoute(typed: (name: string) => string): Route {
  const [channelType, platformId] = [typed("channelType"), typed("platformId")];
  if (!channelType) throw new Error("Enter the channel type, such as telegram or slack.");
  if (!platformId)
    throw new Error("Enter the platform id, which is the chat's id on that channel.");
  return { channelType, platformId, threadId: typed("threadId") || undefined };
}

function outcomeOf({ delivery, replayed }: Answer<"release">): Released {
  const done = replayed ? "It had already been released" : "Released";
  const words = [`${done} as message ${delivery.seq}, to `, route(delivery.to), "."];
  return { words, messageId: delivery.id };
}

/** Asks before a release. It stays open while the release is under way, and where that fails. */
export function confirmRelease(text: Releasable, { send, onChanged }: ReleaseHandlers): void {
  const to = userAt(text.to);
  let force = text.cautions.includes("made-good");
  const isUnwise = unusual(text.cautions).length > 0;
  const verb = text.isResend ? "Send again" : "Release";
  const title = text.isResend ? "Send this message again?" : "Release this text?";
  const label = isUnwise ? `${verb} anyway` : verb;
  const confirm = el(
    "button",
    { class: isUnwise ? "button" : "button primary" },
    force ? SECOND_COPY : label,
  );
  const cancel = button("Cancel", () => dialog.close());
  const status = el("p", { class: "muted", role: "status" }, PENDING);
  const { run, alert } = action(confirm);
  let outcome: Released | undefined;

  function setUnderWay(isUnderWay: boolean): void {
    cancel.disabled = isUnderWay;
    fill(status, isUnderWay ? UNDER_WAY : PENDING);
  }

  async function release(typedTo: Route | undefined): Promise<void> {
    setUnderWay(true);
    try {
      outcome = outcomeOf(await send(typedTo, force));
    } catch (error) {
      if (!wasRefused(error)) {
        outcome = { words: IN_DOUBT };
        fill(cancel, "Close");
        throw new Error(`${messageOf(error)} ${SAFE_TO_REPEAT}`);
      }
      // The page was older than the message that made it good, so the operator is asked again.
      if (error.code === "made-good") {
        force = true;
        outcome = { words: error.message };
        fill(confirm, SECOND_COPY);
        confirm.classList.remove("primary");
        cancel.disabled = false;
        cancel.focus();
      }
      if (error.code !== "idempotency-conflict") throw error;
      outcome = { words: TAKEN };
    } finally {
      setUnderWay(false);
    }
    dialog.close();
  }

  function onclose(): void {
    // Browsers can close a dialog on Escape despite us. Reopen it while the release is under way,
    // or the operator would think that it was cancelled.
    if (cancel.disabled) {
      dialog.showModal();
      return;
    }
    dialog.remove();
    if (outcome) onChanged(outcome);
  }

  const dialog = el(
    "dialog",
    { class: "card", ariaLabel: title, onclose },
    form(
      "confirm",
      (typed) => run(() => release(to ? undefined : typedRoute(typed))),
      el("h2", {}, title),
      el("div", { class: "bubble" }, prose(text.text), fileList(text.files)),
      text.cautions.map((caution) => el("p", { class: "warning" }, CAUTIONS[caution])),
      to ? el("p", {}, "It will go to ", el("strong", {}, route(to)), ".") : routeFields(),
      status,
      alert,
      el("footer", {}, cancel, confirm),
    ),
  );
  // The second click of a double click would answer a question that the first has only just raised.
  confirm.onclick = (event) => event.detail < 2;
  document.body.append(dialog);
  dialog.showModal();
}
