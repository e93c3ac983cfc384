import { answer, request } from "../schema/hooks/end-of-turn.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";

export const endOfTurn = endpoint({
  method: "post",
  path: "/v1/end-of-turn",
  summary: "Decide what becomes of a turn's final text",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) => callSession(caller, body.session, "end-of-turn", body),
});
