import * as z from "zod";
import { METRICS_TYPE, metricsText } from "../schema/metrics.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { readMetrics } from "../src/store/stats.ts";

export const metrics = endpoint({
  method: "get",
  path: "/v1/metrics",
  summary: "The tenant's counts and open items, in Prometheus's text format",
  answer: z.string(),
  textType: METRICS_TYPE,
  access: { readOnly: true },
  handle: async ({ env, tenant }) =>
    metricsText(await readMetrics(connect(env), tenant, Date.now())),
});
