// The loaded entries of a session, and the controls that move through them.
import { type DomChild, el, fill } from "../ui/dom.ts";
import { messageOf } from "../ui/failures.ts";
import { actionButton } from "../ui/states.ts";
import type { Visit } from "../visit.ts";
import type { ViewContext } from "./context.ts";
import type { History } from "./history.ts";
import { confirmRelease, type Releasable, type Released } from "./release.ts";
import { anchorOf, stretchView } from "./rounds.ts";
import { stretchesOf } from "./stretches.ts";

function moveTo(element: HTMLElement | null | undefined): void {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "center" });
}

export class ConversationView {
  readonly rounds = el("div", { class: "conversation" });
  /**
   * The page puts this in the session's header, which stays in view and comes first in the tab
   * order.
   */
  readonly pager = el("nav", { class: "pager", ariaLabel: "Entries", hidden: true });
  readonly notice = el("p", { class: "notice", role: "status" });
  readonly #position = el("span", { class: "muted small wide-only" });
  readonly #earlier = actionButton("Show earlier", () => this.#showEarlier(), "compact");
  readonly #later = actionButton("Show later", () => this.#showLater(), "compact");
  readonly #visit: Visit;
  readonly #history: History;

  constructor(visit: Visit, history: History) {
    this.#visit = visit;
    this.#history = history;
    const latest = actionButton("Latest", () => this.#showLatest(), "compact");
    fill(this.pager, this.#position, this.#earlier, this.#later, latest);
  }

  draw(): void {
    const { session, entries, lookup, extent } = this.#history;
    const release = this.#visit.mayWrite ? (text: Releasable) => this.#release(text) : undefined;
    const context: ViewContext = { session, lookup, release };
    fill(
      this.rounds,
      stretchesOf(entries).map((stretch) => stretchView(stretch, context)),
    );

    const { after, last, total } = extent;
    const [from, to, of] = [after + 1, last, total].map((count) => count.toLocaleString());
    fill(this.#position, `${from}–${to} of ${of}`);
    this.#earlier.hidden = after === 0;
    this.#later.hidden = last === total;
    // Once the pager is shown, keep it. Hiding it when the last entries load would make the page
    // jump.
    this.pager.hidden &&= after === 0 && last === total;
    this.#visit.remember({ entries: extent });
  }

  /**
   * Scrolls to an entry. If none is named, scrolls to the newest round, which is most likely the
   * one in question.
   */
  openAt(entry: number | undefined): void {
    const named = this.#elementOf(entry);
    if (named) moveTo(named);
    else if (this.pager.hidden) this.#moveToEnd();
    else this.rounds.scrollIntoView({ block: "end" });
  }

  #elementOf(entry: number | undefined): HTMLElement | null {
    return entry === undefined ? null : this.rounds.querySelector(`#${anchorOf(entry)}`);
  }

  #moveToEnd(): void {
    this.rounds.querySelector<HTMLElement>(".round:last-child")?.focus({ preventScroll: true });
    this.rounds.scrollIntoView({ block: "end" });
  }

  async #showEarlier(): Promise<void> {
    const { after } = this.#history.extent;
    await this.#history.loadEarlier();
    this.draw();
    const added = this.#history.entries.filter(({ entry }) => entry <= after);
    this.#showAdded(
      added.map(({ entry }) => this.#elementOf(entry)).findLast(Boolean),
      this.#earlier,
    );
  }

  async #showLater(): Promise<void> {
    const { last } = this.#history.extent;
    await this.#history.loadLater();
    this.draw();
    const added = this.#history.entries.filter(({ entry }) => entry > last);
    this.#showAdded(added.map(({ entry }) => this.#elementOf(entry)).find(Boolean), this.#later);
  }

  /** The focus stays on the button for as long as it can be pressed again. */
  #showAdded(nearest: HTMLElement | null | undefined, pressed: HTMLElement): void {
    if (pressed.hidden) moveTo(nearest);
    else nearest?.scrollIntoView({ block: "center" });
  }

  async #showLatest(): Promise<void> {
    await this.#history.open();
    this.draw();
    this.#moveToEnd();
  }

  #release(text: Releasable): void {
    const { session } = this.#history;
    confirmRelease(text, {
      send: (to, force) =>
        this.#visit.api.release({ session, id: text.id, to, force, viaOutbox: true }),
      onChanged: (outcome) => this.#showRelease(text, outcome),
    });
  }

  /**
   * Shows the outcome before reloading, so that a failed reload is not mistaken for a failed
   * release.
   */
  async #showRelease(text: Releasable, { words, messageId }: Released): Promise<void> {
    const say = (...more: DomChild[]): void => fill(this.notice, words, more);
    say();
    try {
      await this.#history.reopen();
    } catch (error) {
      say(" The entries below are out of date, so press Refresh. ", messageOf(error));
      return;
    }
    this.draw();
    const message = this.#history.lookup.rows.get(messageId ?? "");
    moveTo(this.#elementOf(message?.entry) ?? this.#elementOf(text.entry));
  }
}
