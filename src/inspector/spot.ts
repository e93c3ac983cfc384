// Where the viewer was on a page. It names an element if it can, since rows may have moved by the
// next load.

export interface Spot {
  scrollY: number;
  /** The element, and how far it was from the top of the window. */
  anchor?: { id: string; top: number; hadFocus: boolean };
}

const ANCHORS = "main :is(li, a)[id]";

function firstInView(): Element | undefined {
  // A viewer at the very top stays there, and so sees what has been added above.
  if (scrollY === 0) return undefined;
  return [...document.querySelectorAll(ANCHORS)].find((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= 0 && top < innerHeight;
  });
}

/** Records the viewer's position. `link` is the link that they are leaving by, if any. */
export function currentSpot(link?: Element): Spot {
  const left = link?.closest(ANCHORS);
  const element = left ?? firstInView();
  if (!element) return { scrollY };
  const { top } = element.getBoundingClientRect();
  return { scrollY, anchor: { id: element.id, top, hadFocus: element === left } };
}

export function returnTo({ scrollY, anchor }: Spot): void {
  const element = anchor && document.getElementById(anchor.id);
  if (!element) {
    scrollTo(0, scrollY);
    return;
  }
  scrollBy(0, element.getBoundingClientRect().top - anchor.top);
  if (anchor.hadFocus) element.focus({ preventScroll: true });
}
