import * as z from "zod";
import { announce } from "../announce.ts";
import { advice, delivery, inbound, message, route, sendOutcomes, withheld } from "../message.ts";
import { policyChoices } from "../policy.ts";
import { host, nextFields, sender, topicFields } from "../sending.ts";
import { choice, id, list, name, optional, text, withDefault } from "../values.ts";

// A message that the host sent by itself. `state` has no default, because a state that is given for
// a row that is already recorded acts as that row's receipt.
const sent = message.extend({ state: optional(choice(sendOutcomes)) });

export const request = z.strictObject({
  session: id,
  round: id,
  text: withDefault(text, ""),
  origin: optional(route),
  inbound: optional(inbound),
  destinations: withDefault(z.record(name, optional(route)), {}),
  sent: withDefault(list(sent), []),
  announces: withDefault(list(id), []),
  attempt: withDefault(z.int().min(1), 1),
  interrupted: optional(z.boolean().describe("The model failed before its turn was over")),
  sendWasLast: optional(
    z
      .boolean()
      .describe("Whether the last tool call before this text was a send to the chat of the round"),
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
  policy: optional(policyChoices),
});

export const answer = z.object({
  action: z.enum(["deliver", "silent", "nudge"]),
  deliveries: z.array(z.union([delivery, advice])),
  withheld: z.array(withheld),
  answered: z.boolean(),
  nudge: z.string().optional(),
  notice: z.string().optional(),
  announces: z.array(announce),
  interrupted: z.literal(true).optional().describe("The host said so, or the text was an error"),
  ...nextFields,
  snapshotSeq: z.int(),
  replayed: z.boolean(),
});
