import type { Route } from "../../../schema/message.ts";
import { localId } from "../degraded/id.ts";
import { Recent } from "../recent.ts";
import { toJson } from "../transport.ts";
import type { Id } from "../types.ts";
import type { Outgoing, Receipt } from "./types.ts";

interface LatestTry {
  to: Route;
  /** Absent for a try that the service did not give. */
  try?: number;
  receipt: Receipt;
}

/** What this process has sent, so that a lost receipt does not become a second copy. */
export class SentIds {
  readonly #tries = new Recent<LatestTry>();
  readonly #contents = new Recent<string>();

  /**
   * The id that a tool send goes by. Some models name every tool call `call_0`, and a message that
   * came under a used id would be dropped as a repeat, so it gets one made from its content.
   */
  async idFor(session: Id, wanted: Id, content: object): Promise<string> {
    const ownId = await localId(session, wanted, toJson(content));
    const first = this.#contents.get(session, wanted) ?? ownId;
    this.#contents.set(session, wanted, first);
    return first === ownId ? String(wanted) : ownId;
  }

  recall(session: Id, id: Id): LatestTry | undefined {
    return this.#tries.get(session, id);
  }

  /** The receipt to give again, where this try has been made or the message has arrived. */
  receiptFor({ session, id }: Outgoing, tryNumber: number | undefined): Receipt | undefined {
    const latest = this.recall(session, id);
    const isDone = latest?.receipt.state === "delivered" || latest?.try === tryNumber;
    return isDone ? latest?.receipt : undefined;
  }

  note({ session, id, to }: Outgoing, receipt: Receipt, tryNumber?: number): void {
    this.#tries.set(session, id, { to, try: tryNumber, receipt }, receipt.error?.length);
  }
}
