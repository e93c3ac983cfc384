import { answer, request } from "../schema/hooks/release.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const release = endpoint({
  method: "post",
  path: "/v1/release",
  summary: "Turn a withheld text, or a failed row, into a new delivery",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "release", body),
});
