import type { AttentionKind } from "../../../schema/attention.ts";
import type { Call } from "../../../schema/call.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Draft } from "../draft.ts";

/** Takes an item off the attention list. The record itself stays as it is. */
export function dismiss(draft: Draft, { body }: Call<"dismiss">): Answer<"dismiss"> {
  const { id } = body;
  let dismissed = false;
  function clear(
    table: "messages" | "withheld" | "rounds" | "completions",
    record: { id: string; attentionAt: number | null } | undefined,
    kinds: AttentionKind[],
  ): void {
    const isListed = record && record.attentionAt !== null && record.attentionAt <= draft.now;
    if (!isListed || (body.kind && !kinds.includes(body.kind))) return;
    draft.change(table, record, { attentionAt: null });
    dismissed = true;
  }

  clear("messages", draft.recall("messages", id), ["failed", "unknown"]);
  clear("withheld", draft.recall("withheld", id), ["withheld"]);
  clear("rounds", draft.recall("rounds", id), ["unanswered"]);
  draft.search({ kind: "abandoned", announceId: id });
  for (const completion of draft.all("completions")) {
    if (completion.announceId === id) clear("completions", completion, ["abandoned"]);
  }
  if (dismissed) draft.note("dismiss", "dismissed");
  return { dismissed };
}
