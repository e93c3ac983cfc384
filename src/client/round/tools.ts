import type { Input } from "../../../schema/hooks/index.ts";
import type { MessageInput, RouteInput } from "../../../schema/message.ts";
import { exactRoute } from "../degraded/routes.ts";
import type { Courier } from "../sending/courier.ts";
import type { Dispatch } from "../sending/dispatch.ts";
import type { Outgoing, Sent } from "../sending/types.ts";
import type { Decision, Id, OpenHooks } from "../types.ts";
import type { RecordedMessage, ToolResult } from "./types.ts";

/** What the tools take from their round. */
interface Setting extends Pick<Input<"messages">, "policy"> {
  hooks: OpenHooks;
  courier: Courier;
  dispatch: Dispatch;
  session: string;
  round: string;
  origin: RouteInput | null | undefined;
  onDecision(decision: Decision<"messages">): void;
}

type Deliver = (message: Outgoing, decision: Decision<"messages">) => Promise<Sent | undefined>;

/** The messages that a model sends while its turn runs. */
export class ToolMessages {
  readonly #setting: Setting;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /** Resolves once every message so far has been dealt with. */
  get settled(): Promise<unknown> {
    return this.#queue;
  }

  send(message: Partial<MessageInput>): Promise<ToolResult> {
    const { dispatch, round } = this.#setting;
    return this.#enqueue(message, async (outgoing, decision) => {
      const [sent] = await dispatch.send([{ ...outgoing, round }], decision);
      return sent;
    });
  }

  edit(id: Id, message: Partial<MessageInput>): Promise<ToolResult> {
    const { courier, session } = this.#setting;
    const to = message.to ?? courier.recall(session, id)?.to;
    return this.send({ ...message, to, operation: "edit", edits: id });
  }

  record({ state, platformMessageId, ...message }: RecordedMessage): Promise<ToolResult> {
    const receipt = { state: state ?? "delivered", platformMessageId };
    return this.#enqueue(message, (outgoing) => this.#setting.dispatch.report(outgoing, receipt));
  }

  /** Models call tools in parallel. One at a time, each send is judged knowing the last one's fate. */
  #enqueue(message: Partial<MessageInput>, deliver: Deliver): Promise<ToolResult> {
    const result = this.#queue.then(() => this.#decideAndDeliver(message, deliver));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #decideAndDeliver(message: Partial<MessageInput>, deliver: Deliver): Promise<ToolResult> {
    const { hooks, courier, session, round, origin, policy, onDecision } = this.#setting;
    const to = exactRoute(message.to ?? origin);
    if (!to) return { state: "withheld", reason: "no-origin" };
    const fields = {
      kind: message.kind ?? undefined,
      files: message.files ?? undefined,
      operation: message.operation ?? undefined,
      edits: message.edits?.toString(),
      payload: message.payload ?? undefined,
    };
    const content = [round, to, message.text, fields];
    const id = await courier.idFor(session, message.id ?? crypto.randomUUID(), content);
    const decision = await hooks.messages({ ...message, session, round, id, to, policy });
    onDecision(decision);
    if (decision.action === "withhold") return { state: "withheld", reason: decision.reason };

    // A replayed answer shows the row's present state, and a row with a receipt is done with.
    const { state = "pending", text = "" } = decision;
    if (state === "failed" || state === "unknown") return { state };
    const sent =
      state === "pending" && (await deliver({ session, id, to, text, ...fields }, decision));
    return sent ? toolResult(sent) : { state: "withheld", reason: "duplicate" };
  }
}

/** Hosts show a tool's result to their model, which would echo the ids, so those are not listed. */
function toolResult({ state, error, id, platformMessageId }: Sent): ToolResult {
  const ids = { id: { value: id }, platformMessageId: { value: platformMessageId } };
  return Object.defineProperties({ state, reason: error }, ids);
}
