import { button, type DomChild, el, fill, name } from "../ui/dom.ts";
import { excerpt, withoutMiddle } from "../ui/format.ts";

const SHOWN = { characters: 600, lines: 10 };

/** A user's or a model's text, as it was written. A long one is cut until it is asked for. */
export function prose(text: string): DomChild {
  if (text === "") return undefined;
  const firstLines = text.split("\n", SHOWN.lines).join("\n");
  const start = excerpt(text, Math.min(SHOWN.characters, firstLines.length));
  const body = el("p", { class: "prose", dir: "auto" }, start);
  if (start === text) return body;

  const more = `Show all ${text.length.toLocaleString()} characters`;
  const toggle = button(more, () => show(toggle.ariaExpanded !== "true"), "link");
  function show(isWhole: boolean): void {
    fill(body, isWhole ? text : start);
    fill(toggle, isWhole ? "Show less" : more);
    toggle.ariaExpanded = `${isWhole}`;
    // The full text is in a scrolling box, which needs a tab stop to be usable by keyboard.
    body.classList.toggle("whole", isWhole);
    body.tabIndex = isWhole ? 0 : -1;
  }
  toggle.ariaExpanded = "false";
  return [body, toggle];
}

export function fileList(files: string[]): DomChild {
  const items = files.map((file) => el("li", { class: "badge" }, name(withoutMiddle(file, 120))));
  return files.length > 0 && el("ul", { class: "files", ariaLabel: "Files" }, items);
}
