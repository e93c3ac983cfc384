import { Refused } from "../schema/problem.ts";
import { reads } from "../schema/reads.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";
import { connect } from "../src/store/database.ts";
import { claimSignature, markDone } from "../src/store/signatures.ts";

export const erase = endpoint({
  method: "delete",
  path: "/v1/sessions",
  summary: "Erase a session",
  ...reads.erase,
  async handle(caller, { query }) {
    const { signature } = caller;
    if (!signature) return callSession(caller, query.session, "erase", {});

    const db = connect(caller.env);
    const earlierUse = await claimSignature(db, signature);
    if (earlierUse === "other-request") {
      const detail = "This signature came with another request. Sign each call with a new id.";
      throw new Refused("unauthorized", detail);
    }
    // A host's retry cannot be told from an attacker's replay. Neither may erase what has been
    // stored since the first call.
    if (earlierUse === "done") return { erased: false };
    const answer = await callSession(caller, query.session, "erase", {});
    await markDone(db, signature);
    return answer;
  },
});
