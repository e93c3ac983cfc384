import { reads } from "../schema/reads.ts";
import { readWebhooks } from "../schema/settings.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { readReceiver, resumeReceiver } from "../src/store/receivers.ts";

export const receiver = endpoint({
  method: "get",
  path: "/v1/receiver",
  summary: "Whether the tenant's receiver is taking its pushed events",
  ...reads.receiver,
  access: { readOnly: true },
  handle: ({ env, tenant }) => readReceiver(connect(env), tenant, readWebhooks(env)[tenant]),
});

export const receiverResume = endpoint({
  method: "post",
  path: "/v1/receiver/resume",
  summary: "Push to a stopped or paused receiver again, starting with the events that wait",
  ...reads.resumeReceiver,
  async handle({ env, tenant }) {
    const db = connect(env);
    await resumeReceiver(db, tenant, Date.now());
    return readReceiver(db, tenant, readWebhooks(env)[tenant]);
  },
});
