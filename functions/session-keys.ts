import assert from "node:assert";
import { Refused } from "../schema/problem.ts";
import { answer, request } from "../schema/session-keys.ts";
import { timeView } from "../schema/views.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { makeSessionKey } from "../src/http/session-keys.ts";
import { connect } from "../src/store/database.ts";
import { claimSignature } from "../src/store/signatures.ts";

export const sessionKeys = endpoint({
  method: "post",
  path: "/v1/session-keys",
  summary: "Make a bearer key for one session's hooks and reads",
  body: request,
  answer,
  async handle({ env, key, signature }, { body }) {
    assert(key.scope === "full");
    // The answer is a secret, so whoever captured this call must not get it by repeating the call.
    if (signature && (await claimSignature(connect(env), signature)) !== "none") {
      throw new Refused("unauthorized", "This signature has been used. Sign with a new id.");
    }
    const expiresAt = Date.now() + Math.ceil(body.expiresInSeconds * 1000);
    const made = makeSessionKey(key, { session: body.session, expiresAt });
    return { key: made, expiresAt: timeView(expiresAt) };
  },
});
