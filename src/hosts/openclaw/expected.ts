import { sameChat } from "../../../schema/routes.ts";
import type { Route } from "../../client/index.ts";
import type { ReplyPayload, ToolCall } from "./api.ts";
import { fingerprint } from "./fingerprint.ts";
import { ShortList } from "./short-list.ts";
import type { GatewayTurn } from "./turns.ts";

const PLAIN_PAYLOAD = new Set(
  "text mediaUrl mediaUrls replyToId replyToTag replyToCurrent".split(" "),
);
const PLAIN_TOOL_SEND = new Set(
  "action message media channel accountId target to threadId silent final".split(" "),
);

/** A text that an earlier hook has shown to be on its way. */
export interface Expected {
  /** Absent where the text is known to be from outside any turn. */
  turn?: GatewayTurn;
  source: "tool" | "reply" | "fallback";
  /**
   * The tool call or subagent run that it comes from. When that ends, the text is no longer
   * expected.
   */
  owner?: string;
  to?: Route;
  print: string;
  /**
   * False if the message has more than its text, such as buttons. Such a message is never withheld.
   */
  isPlain: boolean;
  /** False for what its sender calls progress. */
  isFinal: boolean;
}

/**
 * The sends that the plugin expects, so that it can tell which turn each belongs to. OpenClaw's
 * `message_sending` hook has no run id, and in a direct chat not even the session key. The hooks
 * before it have both, and record the text here. A send that is not expected is left alone.
 */
export class ExpectedSends {
  readonly #list = new ShortList<Expected>();

  fromTool(turn: GatewayTurn | undefined, { params, toolCallId }: ToolCall): void {
    if (params.action !== "send" || typeof params.message !== "string") return;
    this.#list.add({
      turn,
      source: "tool",
      owner: toolCallId,
      to: turn?.origin,
      print: fingerprint(params.message),
      isPlain: hasOnly(PLAIN_TOOL_SEND, params),
      isFinal: params.final !== false,
    });
  }

  fromReply(turn: GatewayTurn | undefined, { payload, kind }: ReplyPayload, to?: Route): void {
    this.#list.add({
      // OpenClaw's own notice of a failure is written for the user, who would otherwise get nothing.
      turn: payload.isError ? undefined : turn,
      source: "reply",
      to,
      print: fingerprint(payload.text ?? ""),
      // Two streamed blocks of one answer can rightly be the same.
      isPlain: kind === "final" && hasOnly(PLAIN_PAYLOAD, payload),
      isFinal: kind === "final",
    });
  }

  /** Where an announce's turn has sent nothing, OpenClaw sends the child's own text after it. */
  fromFallback(turn: GatewayTurn): void {
    if (!turn.announce?.findings) return;
    this.#list.add({
      turn,
      source: "fallback",
      owner: turn.announce.runId,
      to: turn.origin,
      print: fingerprint(turn.announce.findings),
      isPlain: true,
      isFinal: true,
    });
  }

  withdraw(owner: string | undefined): void {
    if (owner) this.#list.remove((expected) => expected.owner === owner);
  }

  /**
   * Finds and removes the expected send for a text. The newest match wins, so that a leftover entry
   * cannot claim a later turn's text.
   */
  take(to: Route, print: string): Expected | undefined {
    const matches = this.#list.items().filter((expected) => isSameText(expected, print));
    const match =
      matches.findLast((expected) => expected.to && sameChat(expected.to, to)) ??
      // The message tool can send to any chat, so its entry matches whatever the route.
      matches.findLast((expected) => expected.source === "tool");
    this.#list.remove((expected) => expected === match);
    return match;
  }
}

function isSameText(expected: Expected, print: string): boolean {
  // OpenClaw can put a configured prefix before the tool's text.
  const mayHavePrefix = expected.source === "tool" && expected.print !== "";
  return mayHavePrefix ? print.endsWith(expected.print) : print === expected.print;
}

/** Some models fill every optional field with an empty value. */
function hasOnly(names: Set<string>, fields: Record<string, unknown>): boolean {
  const isEmpty = (value: unknown): boolean =>
    !value || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.entries(fields).every(([name, value]) => names.has(name) || isEmpty(value));
}
