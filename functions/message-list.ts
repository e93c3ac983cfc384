import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { addressOf } from "../src/session/hash.ts";
import { connect } from "../src/store/database.ts";
import { listMessages } from "../src/store/reports.ts";

export const messageList = endpoint({
  method: "get",
  path: "/v1/messages",
  summary: "A session's rows, in seq order",
  ...reads.messages,
  access: { readOnly: true, session: ({ query }) => query.session },
  handle: ({ env, tenant }, { query }) =>
    listMessages(connect(env), addressOf(tenant, query.session).key, query),
});
