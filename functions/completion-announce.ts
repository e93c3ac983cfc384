import { answer, request } from "../schema/hooks/completion-announce.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const completionAnnounce = endpoint({
  method: "post",
  path: "/v1/completion-announce",
  summary: "Decide whether a subagent's result still needs announcing",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "completion-announce", body),
});
