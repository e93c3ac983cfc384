import { randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { keys } from "./service.ts";

/** The headers of a host that signs with the standard's own library. */
export function signedHeaders(body = "", { key = keys.signing, id = randomUUID(), age = 0 } = {}) {
  const at = new Date(Date.now() - age * 1000);
  return {
    "webhook-id": id,
    "webhook-timestamp": `${Math.floor(at.getTime() / 1000)}`,
    "webhook-signature": new Webhook(key).sign(id, at, body),
  };
}

/** Sends a request such as `GET /v1/stats` with exactly these headers. */
export async function sendWith(service, request, headers, body = "") {
  const [method, path] = request.split(" ");
  const response = await fetch(service.url + path, { method, headers, body: body || undefined });
  const isJson = response.headers.get("content-type").includes("json");
  return { status: response.status, body: await (isJson ? response.json() : response.text()) };
}
