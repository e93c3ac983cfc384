import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { listAttention } from "../src/store/attention-list.ts";
import { connect } from "../src/store/database.ts";

export const attention = endpoint({
  method: "get",
  path: "/v1/attention",
  summary: "The places where a user may be missing something, newest first",
  ...reads.attention,
  access: { readOnly: true },
  handle: ({ env, tenant }, { query }) => listAttention(connect(env), tenant, query, Date.now()),
});
