export type DomChild = Node | string | false | undefined | DomChild[];

/** An element's own properties, and its class as `class`. There is no way to give it markup. */
type Properties<E> = Partial<Omit<E, "innerHTML" | "outerHTML" | "className" | "style">> & {
  class?: string;
};

/** Makes an element. A string child becomes a text node, whatever it holds. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { class: className, ...properties }: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: DomChild[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

/** Replaces an element's children. */
export function fill(element: Element, ...children: DomChild[]): void {
  element.replaceChildren(...present(children));
}

function present(child: DomChild): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(present);
  return child ? [child] : [];
}

/** A host's id or label. It is isolated, so that its direction cannot reorder the words around it. */
export function name(text: string): HTMLElement {
  return el("bdi", { class: "name" }, text);
}

export function button(label: DomChild, onclick: () => void, kind = ""): HTMLButtonElement {
  return el("button", { type: "button", class: `button ${kind}`, onclick }, label);
}

export type Tone = "plain" | "good" | "warn" | "bad" | "info";

export function badge(text: string, tone: Tone = "plain"): HTMLElement {
  return el("span", { class: `badge ${tone}` }, text);
}

export function field(label: string, properties: Properties<HTMLInputElement>): HTMLElement {
  const input = el("input", {
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
    ...properties,
  });
  return el("label", { class: "field" }, el("span", {}, label), input);
}

/**
 * A form that the browser neither submits nor remembers, so that nothing typed in it reaches a URL
 * or the browser's form history.
 */
export function form(
  className: string,
  submit: (typed: (name: string) => string) => void,
  ...children: DomChild[]
): HTMLFormElement {
  const element = el("form", { class: className, autocomplete: "off" }, children);
  element.onsubmit = (event) => {
    event.preventDefault();
    const data = new FormData(element);
    submit((name) => String(data.get(name) ?? "").trim());
  };
  return element;
}
