import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { listSessions } from "../src/store/session-list.ts";

export const sessions = endpoint({
  method: "get",
  path: "/v1/sessions",
  summary: "The tenant's sessions, or those of a chat or a name, the most recently active first",
  ...reads.sessions,
  access: { readOnly: true },
  handle: ({ env, tenant }, { query }) => listSessions(connect(env), tenant, query, Date.now()),
});
