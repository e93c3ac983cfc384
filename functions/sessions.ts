import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { listSessions } from "../src/store/reports.ts";

export const sessions = endpoint({
  method: "get",
  path: "/v1/sessions",
  summary: "The tenant's sessions, the most recently active first",
  ...reads.sessions,
  access: { readOnly: true },
  handle: ({ env, tenant }, { query }) => listSessions(connect(env), tenant, query, Date.now()),
});
