import type { Env, KeyHolder, Signature } from "../../schema/caller.ts";
import type { Policy } from "../../schema/policy.ts";
import { readSettings } from "../../schema/settings.ts";
import { Keys } from "./keys.ts";
import { SignedRequest } from "./signatures.ts";

/**
 * Records which request a signature came with. It must never throw, so that reads still work when
 * the disk is full.
 */
export type RememberSignature = (env: Env, signature: Signature) => Promise<void>;

/** Finds out who is calling, under one deployment's settings. */
export class Admission {
  readonly #keys: Keys;
  readonly #policy: Policy;
  readonly #remember: RememberSignature;

  constructor(env: Env, remember: RememberSignature) {
    const { keys, policy } = readSettings(env);
    this.#keys = new Keys(keys);
    this.#policy = policy;
    this.#remember = remember;
  }

  async admit(request: Request, body: Uint8Array, env: Env): Promise<KeyHolder> {
    const policy = this.#policy;
    const size = body.length;
    if (!request.headers.get("webhook-signature")) {
      const key = this.#keys.ofBearer(request.headers.get("authorization"), Date.now());
      return { env, policy, size, tenant: key.tenant, key };
    }

    const signed = new SignedRequest(request, body, Date.now());
    const { key, signature } = this.#keys.ofSignature(signed);
    // A read and an erase both sign an empty body, so a read's captured headers could be sent again
    // as an erase. Record the signature now: the erase route refuses one that came with another
    // request.
    const couldErase = key.scope === "full" && body.length === 0 && !signed.isNamed;
    if (couldErase && request.method !== "DELETE") await this.#remember(env, signature);
    return { env, policy, size, tenant: key.tenant, key, signature };
  }
}
