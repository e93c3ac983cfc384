// Standard Webhooks, version 1. Its own library hashes in JavaScript, which for a large body takes
// more CPU than a request is allowed on the free plan.
import { createHmac, hash, timingSafeEqual } from "node:crypto";
import type { Signature } from "../../schema/caller.ts";
import { limits, SIGNING_PREFIX } from "../../schema/constants.ts";
import { Refused } from "../../schema/problem.ts";

/**
 * A caller may end `webhook-id` with the method and URL, as in `5f1c DELETE
 * /v1/sessions?session=ops`. The id is signed, so the signature is then valid for that request
 * only.
 */
const NAMED_REQUEST = / (GET|POST|DELETE) (\/v1\/\S*|\/health)$/;

/** The value of `webhook-signature`. `seconds` is the Unix time in `webhook-timestamp`. */
export function sign(key: string, id: string, seconds: number, body: Uint8Array | string): string {
  const secret = Buffer.from(key.slice(SIGNING_PREFIX.length), "base64");
  const mac = createHmac("sha256", secret).update(`${id}.${seconds}.`).update(body);
  return `v1,${mac.digest("base64")}`;
}

/** Compares in constant time, so that timing does not reveal where two texts differ. */
export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** One spelling for a request, since a proxy may reorder its query or write `+` as `%20`. */
function spell(method: string, url: URL): string {
  url.searchParams.sort();
  return `${method} ${url.pathname}?${url.searchParams}`;
}

function refuse(detail: string): never {
  throw new Refused("unauthorized", detail);
}

/** A request that claims to be signed. The constructor makes every check that needs no key. */
export class SignedRequest {
  /** Whether its signature covers its method and URL, and so is of no use for another request. */
  readonly isNamed: boolean;
  readonly #id: string;
  readonly #seconds: number;
  readonly #offered: string[];
  readonly #request: string;
  readonly #body: Uint8Array;

  constructor({ headers, method, url }: Request, body: Uint8Array, now: number) {
    this.#id = headers.get("webhook-id") ?? "";
    this.#seconds = Number.parseInt(headers.get("webhook-timestamp") ?? "", 10);
    // A host that is changing its key may sign with both.
    this.#offered = headers.get("webhook-signature")?.split(" ") ?? [];
    this.#request = spell(method, new URL(url));
    this.#body = body;

    if (!this.#id || Number.isNaN(this.#seconds)) {
      refuse("A signed call needs `webhook-id`, and `webhook-timestamp` in Unix seconds.");
    }
    if (Math.abs(Math.floor(now / 1000) - this.#seconds) > limits.signatureSeconds) {
      refuse(
        "`webhook-timestamp`, read as Unix seconds, is over 5 minutes from the service's time.",
      );
    }
    // Otherwise any hook that was captured could be sent again, body and all, as an erase.
    if (method !== "POST" && body.length > 0) refuse(`A signed ${method} must have no body.`);
    const [, namedMethod, namedPath = ""] = NAMED_REQUEST.exec(this.#id) ?? [];
    this.isNamed = namedMethod !== undefined;
    if (namedMethod && spell(namedMethod, new URL(namedPath, url)) !== this.#request) {
      refuse("`webhook-id` names another method or URL than this request's.");
    }
  }

  /** The signature, where this key made it. */
  signatureBy(key: string): Signature | undefined {
    const expected = sign(key, this.#id, this.#seconds, this.#body);
    if (!this.#offered.some((offered) => isSameSecret(offered, expected))) return undefined;
    return {
      signedAt: this.#seconds * 1000,
      id: hash("sha256", expected, "base64url"),
      request: hash("sha256", this.#request, "base64url"),
    };
  }
}
