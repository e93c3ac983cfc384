import { answer, request } from "../schema/hooks/round-start.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const roundStart = endpoint({
  method: "post",
  path: "/v1/round-start",
  summary: "Take the session's round lock, and snapshot its rows",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "round-start", body),
});
