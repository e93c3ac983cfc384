import type { Input } from "../../../schema/hooks/index.ts";
import type { RouteInput } from "../../../schema/message.ts";
import type { Sending } from "../context.ts";
import { exactRoute } from "../degraded/routes.ts";
import type { Dispatch } from "../sending/dispatch.ts";
import type { Outgoing, Receipt, Sent } from "../sending/types.ts";
import type { Decision, Id } from "../types.ts";
import type { RecordedMessage, ToolMessage, ToolResult } from "./types.ts";

/** What the tools take from their round. */
interface Setting extends Pick<Sending, "hooks" | "sentIds"> {
  dispatch: Dispatch;
  /** The fields that each of the round's messages has. */
  common: Pick<Input<"messages">, "destinations" | "policy" | "topic" | "quietSeconds"> & {
    session: string;
    round: string;
  };
  origin: RouteInput | null | undefined;
  onDecision(decision: Decision<"messages">): void;
}

/** A message of several parts is as sure as its least sure part. */
const LEAST_SURE_FIRST: Sent["state"][] = ["failed", "unknown", "retry", "delivered"];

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

  /** Models call tools in parallel. One at a time, each send is judged knowing the last one's fate. */
  send(message: ToolMessage, receipt?: Receipt): Promise<ToolResult> {
    const result = this.#queue.then(() => this.#decideAndSend(message, receipt));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  edit(id: Id, message: ToolMessage): Promise<ToolResult> {
    const { sentIds, common } = this.#setting;
    const to = message.to ?? sentIds.recall(common.session, id)?.to;
    return this.send({ ...message, to, operation: "edit", edits: id });
  }

  record({ state, platformMessageId, ...message }: RecordedMessage): Promise<ToolResult> {
    return this.send(message, { state: state ?? "delivered", platformMessageId });
  }

  /** `receipt` is for a message that the host has sent by itself. */
  async #decideAndSend(message: ToolMessage, receipt: Receipt | undefined): Promise<ToolResult> {
    const { hooks, sentIds, dispatch, common, origin, onDecision } = this.#setting;
    const { session, round } = common;
    const to = exactRoute(message.to ?? origin);
    if (!to) return { state: "withheld", reason: "no-origin" };
    const fields = {
      kind: message.kind ?? undefined,
      files: message.files ?? undefined,
      operation: message.operation ?? undefined,
      edits: message.edits?.toString(),
      editsPlatformMessageId: message.editsPlatformMessageId?.toString(),
      payload: message.payload ?? undefined,
    };
    const content = [round, to, message.text, fields];
    const id = await sentIds.idFor(session, message.id ?? crypto.randomUUID(), content);
    const sender = receipt ? undefined : dispatch.sender;
    const decision = await hooks.messages({ ...message, ...common, id, to, sender });
    onDecision(decision);
    if (decision.action === "withhold") return { state: "withheld", reason: decision.reason };

    // A replayed answer shows each row's present state, and a row with a receipt is done with.
    const { state = "pending", text = "", parts = [{ id, text, state }] } = decision;
    if (state === "failed" || state === "unknown") return { state };
    const unsent = parts.flatMap((part, index): Outgoing[] => {
      const attached = index === parts.length - 1 ? fields : {};
      return part.state === "pending"
        ? [{ session, id: part.id, to, text: part.text, ...attached }]
        : [];
    });
    const [first] = unsent;
    if (!first) return { state: "withheld", reason: "duplicate" };
    if (receipt) return toolResult([await dispatch.record(first, receipt)]);
    const isDraft = message.draft ?? undefined;
    const queued = unsent.map((part) => ({ message: part, round, isDraft }));
    const sent = await dispatch.send(queued, decision);
    return toolResult(sent.filter((one) => unsent.some((part) => part.id === one.id)));
  }
}

/** Hosts show a tool's result to their model, which would echo the ids, so those are not listed. */
function toolResult(parts: Sent[]): ToolResult {
  const [worst] = LEAST_SURE_FIRST.flatMap((state) => parts.filter((one) => one.state === state));
  // Files and buttons are on the last part, so that is the one which a caller will edit.
  const { id, platformMessageId } = parts.at(-1) ?? {};
  const ids = { id: { value: id }, platformMessageId: { value: platformMessageId } };
  return Object.defineProperties({ state: worst?.state ?? "retry", reason: worst?.error }, ids);
}
