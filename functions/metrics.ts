import * as z from "zod";
import { METRICS_TYPE, metricsText } from "../schema/metrics.ts";
import { readWebhooks } from "../schema/settings.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { readReceiver } from "../src/store/receivers.ts";
import { readMetrics } from "../src/store/stats.ts";

export const metrics = endpoint({
  method: "get",
  path: "/v1/metrics",
  summary: "The tenant's counts and open items, in Prometheus's text format",
  answer: z.string(),
  textType: METRICS_TYPE,
  access: { readOnly: true },
  async handle({ env, tenant }) {
    const db = connect(env);
    const [counts, receiver] = await Promise.all([
      readMetrics(db, tenant, Date.now()),
      readReceiver(db, tenant, readWebhooks(env)[tenant]),
    ]);
    return metricsText({ ...counts, receiver });
  },
});
