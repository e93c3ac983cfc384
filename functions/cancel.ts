import { answer, request } from "../schema/hooks/cancel.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const cancel = endpoint({
  method: "post",
  path: "/v1/cancel",
  summary: "Stop a round, or runs with their descendants",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "cancel", body),
});
