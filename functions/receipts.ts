import { answer, request } from "../schema/hooks/receipts.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const receipts = endpoint({
  method: "post",
  path: "/v1/receipts",
  summary: "Record what the chat platform said of a send",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "receipts", body),
});
