import type { AttentionKind } from "../../../schema/attention.ts";
import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import type { Records } from "../../../schema/state.ts";
import { timeView } from "../../../schema/views.ts";
import type { Draft } from "../draft.ts";
import { isUnanswered } from "../turns/unanswered.ts";

type Listable = "messages" | "withheld" | "rounds" | "completions";

/** A record that is on the attention list, or may have been. */
interface Item {
  table: Listable;
  record: Records[Listable];
  /** The kind that it would be listed as now. Undefined if its trouble is over. */
  kind: AttentionKind | undefined;
}

const TABLES: Record<AttentionKind, Listable> = {
  failed: "messages",
  unknown: "messages",
  withheld: "withheld",
  abandoned: "completions",
  unanswered: "rounds",
};

/** Takes an item off the attention list, or puts it back. Nothing is sent or withheld by this. */
export function dismiss(draft: Draft, { body }: Call<"dismiss">): Answer<"dismiss"> {
  const before = itemsNamed(draft, body);
  const changed = before.filter((item) =>
    body.undo ? putBack(draft, item) : takeOff(draft, item, body),
  );
  if (changed.length > 0) draft.note("dismiss", body.undo ? "dismissal-undone" : "dismissed");
  const [listed] = itemsNamed(draft, body).flatMap((item) => listing(draft, item) ?? []);
  return {
    dismissed: !body.undo && changed.length > 0,
    listed: listed && { kind: listed.kind, at: timeView(listed.at) },
  };
}

/** A host chooses the ids of rounds and of messages, so several records may share one. */
function itemsNamed(draft: Draft, { id, kind }: Body<"dismiss">): Item[] {
  draft.search({ kind: "abandoned", announceId: id });
  const items = [
    ...draft.recallAll("messages", [id]).map((record): Item => {
      return { table: "messages", record, kind: kindOfRow(record) };
    }),
    ...draft.recallAll("withheld", [id]).map((record): Item => {
      return { table: "withheld", record, kind: record.releasedAs ? undefined : "withheld" };
    }),
    ...draft.recallAll("rounds", [id]).map((record): Item => {
      const isOwed = record.attentionAt !== null || isUnanswered(draft, record);
      return { table: "rounds", record, kind: isOwed ? "unanswered" : undefined };
    }),
    ...draft
      .all("completions")
      .filter(({ announceId, state }) => announceId === id && state === "abandoned")
      .map((record): Item => ({ table: "completions", record, kind: "abandoned" })),
  ];
  return items.filter(({ table }) => kind === undefined || table === TABLES[kind]);
}

function kindOfRow({
  state,
  inLine,
  source,
  madeGoodBy,
}: Records["messages"]): AttentionKind | undefined {
  if (state === "delivered" || madeGoodBy !== null) return undefined;
  if (state !== "pending") return state;
  return inLine || source === "release" ? "unknown" : undefined;
}

function listing(
  draft: Draft,
  { record: { attentionAt: at }, kind }: Item,
): { kind: AttentionKind; at: number } | undefined {
  return kind && at !== null && at <= draft.now ? { kind, at } : undefined;
}

/** An item that has changed since the operator read it stays, or its news would go unseen. */
function takeOff(draft: Draft, item: Item, seen: Body<"dismiss">): boolean {
  const listed = listing(draft, item);
  if (!listed) return false;
  const { kind, at } = listed;
  if ((seen.kind ?? kind) !== kind || (seen.at ?? at) < at) return false;
  const dismissal = { at: draft.now, kind, listedAt: at };
  draft.change(item.table, item.record, { attentionAt: null, dismissal });
  return true;
}

/** The item gets its old time back, so it keeps its place and is not pushed as a new event. */
function putBack(draft: Draft, { table, record, kind }: Item): boolean {
  const { dismissal, attentionAt } = record;
  if (!dismissal || dismissal.kind !== kind || attentionAt !== null) return false;
  draft.change(table, record, { attentionAt: dismissal.listedAt, dismissal: null });
  return true;
}
