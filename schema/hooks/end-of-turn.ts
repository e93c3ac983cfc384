import * as z from "zod";
import { announce } from "../announce.ts";
import { advice, delivery, inbound, message, route, sendOutcomes, withheld } from "../message.ts";
import { policy } from "../policy.ts";
import { host, nextFields, sender, topicFields } from "../sending.ts";
import { choice, id, list, name, optional, session, text, withDefault } from "../values.ts";

// A message that the host sent by itself. `state` has no default, because a state that is given for
// a row that is already recorded acts as that row's receipt.
export const sent = message.extend({
  state: optional(choice(sendOutcomes)).describe(
    "What became of it. A new row is `delivered` by default. For a recorded one, this is its receipt",
  ),
});

export const request = z.strictObject({
  session,
  round: id.describe("The round that has ended. It need not have been started"),
  text: withDefault(text, "").describe("The model's final text, as it came"),
  origin: optional(route).describe("The chat that the round answers. Default: as in `round-start`"),
  inbound: optional(inbound).describe("As in `round-start`, for a round that was never started"),
  destinations: withDefault(z.record(name, optional(route)), {}).describe(
    "The chats by name, for `<message to>` blocks",
  ),
  sent: withDefault(list(sent), []).describe(
    "Messages that the host has already sent in this round",
  ),
  announces: withDefault(list(id), []).describe(
    "Runs whose announce this round handled, besides those of `round-start`",
  ),
  attempt: withDefault(z.int().min(1), 1).describe("2 for the text that answers a `nudge`"),
  interrupted: optional(z.boolean()).describe(
    "The model failed before its turn was over. A re-run may then go ahead, and counts this round's messages as its own",
  ),
  sendWasLast: optional(z.boolean()).describe(
    "Whether the last tool call before this text was a send to the chat of the round",
  ),
  isFixed: optional(z.boolean()).describe(
    "The host wrote this text, as for an alert, so it is never taken for a model's error",
  ),
  showFindings: optional(list(id)).describe(
    'Runs for which `fallback: "ask"` acts as `"findings"`, since the host would have shown them',
  ),
  errorText: optional(text).describe(
    "Sent if the round is interrupted, and then not again until a round in that chat has succeeded",
  ),
  host,
  sender,
  ...topicFields,
  policy,
});

export const answer = z.object({
  action: z
    .enum(["deliver", "silent", "nudge"])
    .describe(
      "There are `deliveries` to send, there is nothing to send, or the model is to be run on `nudge`",
    ),
  deliveries: z
    .array(z.union([delivery, advice]))
    .describe("To send in order. A `sender` sends `next` instead"),
  withheld: z
    .array(withheld)
    .describe("Texts that were kept instead of sent. The host need do nothing"),
  answered: z
    .boolean()
    .describe("A real answer, and not only an acknowledgement, reaches the origin"),
  nudge: z.string().optional().describe("Run the model on this, and call again with `attempt: 2`"),
  notice: z.string().optional().describe("Tell the agent this in its next turn"),
  announces: z.array(announce).describe("Act on each, as on a response of `completion-announce`"),
  interrupted: z.literal(true).optional().describe("The host said so, or the text was an error"),
  ...nextFields,
  snapshotSeq: z.int(),
  replayed: z.boolean(),
});
