import { clean } from "../../text/clean.ts";
import { split } from "../../text/split.ts";
import type { OpenRound, ToolResult } from "../index.ts";
import { toJson } from "../transport.ts";
import { sentPartPayload } from "./platform.ts";
import type { Settings } from "./settings.ts";
import type { BotTurn } from "./types.ts";

/**
 * Sends a turn's tool messages, in parts where they are too long for the platform.
 *
 * The service sees the parts as separate messages, so it cannot tell that a long message has come
 * twice. This class does: a repeat of the latest message sends only the parts that failed.
 */
export class Sender {
  readonly #settings: Settings;
  readonly #round: OpenRound;
  #latest: { content: string; partsSent: number } | undefined;

  constructor(settings: Settings, round: OpenRound) {
    this.#settings = settings;
    this.#round = round;
  }

  /** It stops at a part that fails. Files and buttons go with the last part. */
  async send(...[text, more = {}]: Parameters<BotTurn["send"]>): Promise<ToolResult> {
    const { maxLength, cleaning } = this.#settings;
    const parts = text.length > maxLength ? split(clean(text, cleaning), maxLength) : [text];
    if (parts.length <= 1) {
      this.#latest = undefined;
      return this.#round.send({ ...more, text: parts[0] });
    }

    const content = toJson([text, more]);
    const message = this.#latest?.content === content ? this.#latest : { content, partsSent: 0 };
    this.#latest = message;
    let outcome: ToolResult = { state: "withheld", reason: "duplicate" };
    for (; message.partsSent < parts.length; message.partsSent++) {
      const fields =
        message.partsSent === parts.length - 1 ? more : { to: more.to, role: more.role };
      const text = parts[message.partsSent];
      const result = await this.#round.send({ payload: sentPartPayload(), ...fields, text });
      if (result.state === "failed" || result.state === "withheld") return result;
      // The whole message is in doubt where any part of it is.
      if (outcome.state !== "unknown") outcome = result;
    }
    return outcome;
  }
}
