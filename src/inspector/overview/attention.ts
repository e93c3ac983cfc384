import type { AttentionKind } from "../../../schema/attention.ts";
import { attentionKinds } from "../../../schema/constants.ts";
import type { QueryInput, ReadAnswer } from "../../../schema/reads.ts";
import { KINDS } from "../../wording/attention.ts";
import { button, type DomChild, el, fill } from "../ui/dom.ts";
import { messageOf } from "../ui/failures.ts";
import { counted } from "../ui/format.ts";
import { type PagedList, pagedList, type ReadRows } from "../ui/paged-list.ts";
import { loaded } from "../ui/states.ts";
import { currentPlace, type Visit } from "../visit.ts";
import { itemRow, type RowState } from "./attention-row.ts";

const PAGE = 10;

type Totals = Pick<ReadAnswer<"attention">, "total" | "counts">;

/** The attention list's card: its count, its filter by kind, and its rows. */
export class AttentionView {
  readonly element: HTMLElement;
  readonly #count = el("small", { role: "status" });
  readonly #filter = el("div", { class: "choices", role: "group", ariaLabel: "Kind" });
  readonly #choices = new Map<AttentionKind | undefined, HTMLElement>();
  readonly #body = el("div");
  readonly #alert = el("p", { class: "alert", role: "alert" });
  readonly #visit: Visit;
  readonly #onChanged: () => void;
  #kind: AttentionKind | undefined;
  #list: PagedList | undefined;
  #reads = 0;

  constructor(visit: Visit, onChanged: () => void) {
    this.#visit = visit;
    this.#onChanged = onChanged;
    this.#kind = visit.place.kind;
    const header = el("header", {}, el("h2", {}, "Needs attention", this.#count), this.#filter);
    this.element = el("section", { class: "card attention" }, header, this.#body, this.#alert);
    this.#filter.hidden = true;
    this.#load();
  }

  #load(): void {
    const kind = this.#kind;
    const read: ReadRows = async (page) => {
      const { items, next } = await this.#read({ ...page, kind });
      const onChanged = (state: RowState): Promise<void> => this.#afterChange(state);
      return { rows: items.map((item) => itemRow(item, this.#visit, onChanged)), next };
    };
    const none = kind ? "Nothing of this kind needs attention." : "Nothing needs attention.";
    const load = async (): Promise<DomChild> => {
      const list = await pagedList({
        sources: [read],
        pageSize: PAGE,
        shown: currentPlace().attention,
        onShown: (attention) => this.#visit.remember({ attention }),
        moreLabel: "Show more items",
        empty: el("p", { class: "all-clear" }, none),
      });
      if (kind === this.#kind) this.#list = list;
      return list.view;
    };
    fill(this.#body, loaded("the attention list", load));
  }

  /** Answers may come out of order, so only the latest read's counts are shown. */
  async #read(query: QueryInput<"attention">): Promise<ReadAnswer<"attention">> {
    const number = ++this.#reads;
    const page = await this.#visit.api.attention(query);
    if (number === this.#reads) this.#showTotals(page);
    return page;
  }

  #choose(kind: AttentionKind | undefined): void {
    this.#kind = kind;
    this.#visit.remember({ kind, attention: undefined });
    this.#load();
  }

  /** The filter's buttons are made once, since a header that changed would move the rows. */
  #addChoices({ counts }: Totals): void {
    const kinds = attentionKinds.filter((kind) => counts[kind] || kind === this.#kind);
    for (const kind of [undefined, ...kinds]) {
      this.#choices.set(
        kind,
        button("", () => this.#choose(kind)),
      );
    }
    fill(this.#filter, [...this.#choices.values()]);
    this.#filter.hidden = kinds.length === 0;
  }

  #showTotals(totals: Totals): void {
    if (this.#choices.size === 0) this.#addChoices(totals);
    const { total, counts } = totals;
    fill(this.#count, counted(total, "item"));
    for (const [kind, choice] of this.#choices) {
      const count = (kind ? (counts[kind] ?? 0) : total).toLocaleString();
      fill(choice, kind ? KINDS[kind].label : "All", " ", el("span", { class: "count" }, count));
      choice.ariaPressed = `${kind === this.#kind}`;
    }
  }

  /** Each row that is dealt with brings in the next, so that the card never runs dry. */
  async #afterChange(state: RowState): Promise<void> {
    this.#onChanged();
    fill(this.#alert);
    try {
      if (state !== "listed") await this.#list?.addOne();
      await this.#read({ limit: 1 });
    } catch (error) {
      fill(this.#alert, "The list is out of date, so press Refresh. ", messageOf(error));
    }
  }
}
