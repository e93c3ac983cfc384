import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { readStats } from "../src/store/stats.ts";

export const stats = endpoint({
  method: "get",
  path: "/v1/stats",
  summary: "The tenant's counts of decisions by reason, in all and by the hour",
  ...reads.stats,
  access: { readOnly: true },
  handle: async ({ env, tenant, key }, { query }) => ({
    ...(await readStats(connect(env), tenant, query, Date.now())),
    scope: key.scope,
  }),
});
