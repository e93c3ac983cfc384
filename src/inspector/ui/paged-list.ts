import { type DomChild, el, fill } from "./dom.ts";
import { actionButton } from "./states.ts";

const LARGEST_PAGE = 1_000;

export interface ListRow {
  /** A row that comes again under the same key replaces the first, in its place. */
  key: string;
  element: HTMLElement;
}

export type ReadRows = (page: {
  after: string | undefined;
  limit: number;
}) => Promise<{ rows: ListRow[]; next: string | undefined }>;

export interface ListOptions {
  /** Each is read to its end before the next. */
  sources: ReadRows[];
  pageSize: number;
  /** How many rows to load at first, if the viewer had expanded the list on an earlier visit. */
  shown: number | undefined;
  onShown(count: number): void;
  moreLabel: string;
  empty: DomChild;
}

export interface PagedList {
  view: DomChild;
  /** Adds the next row, if there is one, below the others. */
  addOne(): Promise<void>;
}

/** A list with a button for more. The style sheet shows `empty` whenever it has no row. */
export async function pagedList(options: ListOptions): Promise<PagedList> {
  const { pageSize, shown = 0 } = options;
  const sources = [...options.sources];
  const elements = new Map<string, HTMLElement>();
  const list = el("ul", { class: "rows" });
  let after: string | undefined;
  let growing = Promise.resolve();

  function add({ key, element }: ListRow): void {
    const earlier = elements.get(key);
    if (earlier) earlier.replaceWith(element);
    else list.append(element);
    elements.set(key, element);
  }

  async function growTo(count: number): Promise<void> {
    while (sources[0] && list.childElementCount < count) {
      const limit = Math.min(LARGEST_PAGE, count - list.childElementCount);
      const page = await sources[0]({ after, limit });
      page.rows.forEach(add);
      after = page.next;
      if (after === undefined) sources.shift();
    }
    options.onShown(list.childElementCount);
    if (sources.length === 0) fill(end, el("div", { class: "when-empty" }, options.empty));
  }

  /** One at a time, or two reads would start from the same cursor and add the same rows. */
  function growBy(count: number): Promise<void> {
    const grown = growing.then(() => growTo(list.childElementCount + count));
    growing = grown.catch(() => {});
    return grown;
  }

  async function showMore(): Promise<void> {
    const before = list.childElementCount;
    await growBy(pageSize);
    (list.children[before] ?? list.lastElementChild)?.querySelector("a")?.focus();
  }

  const end = el("div", {}, actionButton(options.moreLabel, showMore));
  await growTo(Math.max(pageSize, shown));
  return { view: [list, end], addOne: () => growBy(1) };
}
