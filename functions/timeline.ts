import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { addressOf } from "../src/session/hash.ts";
import { readTimeline } from "../src/session/timeline.ts";
import { connect } from "../src/store/database.ts";

export const timeline = endpoint({
  method: "get",
  path: "/v1/timeline",
  summary: "Every round, row, run and decision of a session",
  ...reads.timeline,
  access: { readOnly: true, session: ({ query }) => query.session },
  handle: ({ env, tenant }, { query }) =>
    readTimeline(connect(env), addressOf(tenant, query.session).key, query, Date.now()),
});
