// What stands in for content: while it loads, where there is none, and where it failed.
import { button, type Child, el, fill } from "./dom.ts";
import { messageOf } from "./failures.ts";

export function emptyState(title: string, ...help: Child[]): HTMLElement {
  return el("div", { class: "state" }, el("strong", {}, title), el("p", {}, help));
}

const LOADED = "loaded";

/** Calls back whenever the last part of the page that was loading has finished, or has failed. */
export function onAllLoaded(callback: () => void): void {
  addEventListener(LOADED, () => {
    if (!document.querySelector(".loading")) callback();
  });
}

/** A place that shows what `load` makes. A late answer fills only its own, perhaps long gone. */
export function loaded(what: string, load: () => Promise<Child>): HTMLElement {
  const place = el("div", { class: "stack", tabIndex: -1 });
  async function attempt(): Promise<void> {
    fill(place, el("p", { class: "state loading", role: "status" }, `Loading ${what}…`));
    try {
      fill(place, await load());
    } catch (error) {
      const title = el("strong", {}, `Could not load ${what}`);
      const again = button("Try again", () => {
        place.focus();
        attempt();
      });
      const cause = el("p", {}, messageOf(error));
      fill(place, el("div", { class: "state failure", role: "alert" }, title, cause, again));
    }
    place.dispatchEvent(new Event(LOADED, { bubbles: true }));
  }
  attempt();
  return place;
}

export interface Action {
  /** Runs `work`, unless it is already running. */
  run(work: () => Promise<void>): Promise<void>;
  /** Says why the work failed. It is hidden while empty. */
  alert: HTMLElement;
}

/** Work that a control starts. The control is marked busy, since a disabled one loses the focus. */
export function action(control: HTMLElement): Action {
  const alert = el("p", { class: "alert", role: "alert" });
  async function run(work: () => Promise<void>): Promise<void> {
    if (control.ariaDisabled === "true") return;
    control.ariaDisabled = "true";
    fill(alert);
    try {
      await work();
    } catch (error) {
      fill(alert, messageOf(error));
    } finally {
      control.ariaDisabled = null;
    }
  }
  return { run, alert };
}

/** A button that starts some work, followed by the place for its failure. */
export function actionButton(label: Child, work: () => Promise<void>, kind = ""): HTMLElement {
  const control = button(label, () => run(work), kind);
  const { run, alert } = action(control);
  return el("div", { class: "action" }, control, alert);
}
