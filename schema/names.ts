// The schemas that the OpenAPI document names, besides each endpoint's request and response.
import { announce } from "./announce.ts";
import { attentionItem } from "./attention.ts";
import { sent } from "./hooks/end-of-turn.ts";
import { advice, answeredRoute, delivery, route, row, withheld } from "./message.ts";
import { policyChoices } from "./policy.ts";
import { problem } from "./problem.ts";
import { receiverStatus } from "./receiver.ts";
import { nextRow, rowToSend, senderFields } from "./sending.ts";
import { citedRow, citedRun, entry } from "./timeline.ts";
import { id, time } from "./values.ts";

export const sentSchemas = {
  Id: id,
  Time: time,
  RouteInput: route,
  SentMessage: sent,
  Sender: senderFields,
  Policy: policyChoices,
};

export const receivedSchemas = {
  Route: answeredRoute,
  Delivery: delivery,
  Advice: advice,
  Row: row,
  RowToSend: rowToSend,
  NextRow: nextRow,
  Withheld: withheld,
  Announce: announce,
  AttentionItem: attentionItem,
  TimelineEntry: entry,
  CitedRow: citedRow,
  CitedRun: citedRun,
  ReceiverStatus: receiverStatus,
  Problem: problem,
};
