import { answer, request } from "../schema/hooks/dismiss.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const dismiss = endpoint({
  method: "post",
  path: "/v1/dismiss",
  summary: "Take an item off the attention list",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "dismiss", body),
});
