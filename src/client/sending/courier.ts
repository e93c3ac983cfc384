import type { Route } from "../../../schema/message.ts";
import { localId } from "../degraded/id.ts";
import { Recent } from "../recent.ts";
import { toJson } from "../transport.ts";
import type { Id } from "../types.ts";
import type { Outgoing, Receipt } from "./types.ts";

interface Handled {
  to: Route;
  /** Absent while the message is being sent. */
  receipt?: Receipt;
}

/** Remembers the ids that this process has sent, so that each is sent once. */
export class Courier {
  readonly #handled = new Recent<Handled | undefined>();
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

  recall(session: Id, id: Id): Handled | undefined {
    return this.#handled.get(session, id);
  }

  /** Whether the caller is the one to send this message. */
  claim({ session, id, to }: Outgoing): boolean {
    if (this.recall(session, id)) return false;
    this.#handled.set(session, id, { to });
    return true;
  }

  /** After `retry` the id is forgotten, because the outbox's next offer of it is no repeat. */
  settle({ session, id, to }: Outgoing, receipt: Receipt): void {
    const handled = receipt.state === "retry" ? undefined : { to, receipt };
    this.#handled.set(session, id, handled, receipt.error?.length);
  }
}
