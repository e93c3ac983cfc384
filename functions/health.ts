import { type ReadAnswer, reads } from "../schema/reads.ts";
import { readJudge } from "../schema/settings.ts";
import type { OpenEndpoint } from "../src/http/endpoint.ts";
import { connect } from "../src/store/database.ts";
import { probeStorage } from "../src/store/probe.ts";

export const health: OpenEndpoint<ReadAnswer<"health">> = {
  method: "get",
  path: "/health",
  summary: "Whether storage answers, is migrated and takes writes",
  answer: reads.health.answer,
  async handle(env) {
    // The hooks carry on despite a mistake in this setting, so it is reported here.
    readJudge(env);
    await probeStorage(connect(env), Date.now());
    return { status: "ok", time: new Date().toISOString() };
  },
};
