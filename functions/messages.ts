import { answer, request } from "../schema/hooks/messages.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const messages = endpoint({
  method: "post",
  path: "/v1/messages",
  summary: "Ask before a send in mid-turn, and record it",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "messages", body),
});
