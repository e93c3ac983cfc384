import type { AttentionKind } from "../../schema/attention.ts";
import type { Account } from "./account.ts";
import { currentAddress } from "./address.ts";
import type { Api } from "./api.ts";
import type { Extent } from "./session/history.ts";
import { currentSpot, returnTo, type Spot } from "./spot.ts";

/** What Back and Refresh restore. The browser keeps it with each step of the tab's history. */
export interface SavedPlace {
  /** Whose page it was. */
  tenant?: string;
  spot?: Spot;
  period?: string;
  /** The kind that the attention list was filtered by. */
  kind?: AttentionKind;
  /** How many rows each list had. */
  sessions?: number;
  attention?: number;
  /** The entries of a session that were loaded. */
  entries?: Extent;
  /** How many steps back the list is from which this session was opened. */
  stepsFromList?: number;
}

export function currentPlace(): SavedPlace {
  return history.state ?? {};
}

/**
 * The state of one page view by a signed-in operator. Each view gets the API and its saved place
 * from here.
 */
export class Visit {
  readonly api: Api;
  readonly mayWrite: boolean;
  /** As it was when the visit began. */
  readonly place = currentPlace();
  readonly #show: () => void;
  #stage: "loading" | "shown" | "over" = "loading";

  constructor(api: Api, { tenant, scope }: Account, show: () => void) {
    this.api = api;
    this.mayWrite = scope !== "read";
    this.#show = show;
    this.remember({ tenant });
  }

  /** Shows another address, as a new step of the history. `link` is what the viewer pressed. */
  go(href: string, link?: Element): void {
    this.rememberSpot(link);
    const steps = currentAddress().session === undefined ? 0 : this.place.stepsFromList;
    const next: SavedPlace = steps === undefined ? {} : { stepsFromList: steps + 1 };
    history.pushState(next, "", href);
    this.#show();
  }

  /**
   * Saves part of the place. It does nothing once the visit is over, so that a late answer cannot
   * change the next page's place.
   */
  remember(change: SavedPlace): void {
    if (this.#stage !== "over") history.replaceState({ ...currentPlace(), ...change }, "");
  }

  rememberSpot(link?: Element): void {
    if (this.#stage === "shown" || link) this.remember({ spot: currentSpot(link) });
  }

  /**
   * Call this once the whole page has loaded. Only then is it long enough to scroll to where the
   * viewer was.
   */
  arrive(): void {
    if (this.#stage !== "loading") return;
    this.#stage = "shown";
    if (this.place.spot) returnTo(this.place.spot);
  }

  end(): void {
    this.#stage = "over";
  }
}
