// What stands in for content: while it loads, where there is none, and where it failed.
import { button, type DomChild, el, fill } from "./dom.ts";
import { messageOf } from "./failures.ts";

export function emptyState(title: string, ...help: DomChild[]): HTMLElement {
  return el("div", { class: "state" }, el("strong", {}, title), el("p", {}, help));
}

const LOADED = "loaded";

/** Calls back whenever the last part of the page that was loading has finished, or has failed. */
export function onAllLoaded(callback: () => void): void {
  addEventListener(LOADED, () => {
    if (!document.querySelector(".loading")) callback();
  });
}

/**
 * Returns a container that shows a loading state, and then what `load` makes. Each load has its own
 * container, so a late answer cannot overwrite a newer view.
 */
export function loaded(what: string, load: () => Promise<DomChild>): HTMLElement {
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

export interface ControlAction {
  /** Runs `work`, unless it is already running. */
  run(work: () => Promise<void>): Promise<void>;
  /** Says why the work failed. It is hidden while empty. */
  alert: HTMLElement;
}

/**
 * Runs a control's work and shows any failure. The control gets `aria-disabled` meanwhile, since a
 * really disabled one would lose the focus.
 */
export function action(control: HTMLElement): ControlAction {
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
export function actionButton(label: DomChild, work: () => Promise<void>, kind = ""): HTMLElement {
  const control = button(label, () => run(work), kind);
  const { run, alert } = action(control);
  return el("div", { class: "action" }, control, alert);
}
