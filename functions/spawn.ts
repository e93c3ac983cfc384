import { answer, request } from "../schema/hooks/spawn.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const spawn = endpoint({
  method: "post",
  path: "/v1/spawn",
  summary: "Record that a subagent has started",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "spawn", body),
});
