import { limits } from "../../schema/constants.ts";
import { Refused } from "../../schema/problem.ts";

/** An unread body makes workerd drop the connection, and with it the caller's next request. */
const DRAINED_BYTES = 8 * limits.bodyBytes;

/**
 * Reads a body, up to the limit. Hono's `bodyLimit` makes a stream of every body, which is slow, and
 * on Node it fails on a chunked one unless Hono may replace the host's global `Request`.
 */
export async function readBody(request: Request): Promise<Uint8Array> {
  const { headers } = request;
  const declared = headers.has("transfer-encoding") ? null : headers.get("content-length");
  if (declared === null) return readUndeclared(request.body);
  if (Number(declared) <= limits.bodyBytes) return new Uint8Array(await request.arrayBuffer());
  if (Number(declared) <= DRAINED_BYTES) await request.body?.pipeTo(new WritableStream());
  throw tooLarge();
}

async function readUndeclared(body: Request["body"]): Promise<Uint8Array> {
  if (!body) return new Uint8Array();
  const reader = body.getReader();
  // One buffer, since a list of a million one-byte chunks would take far more memory than its bytes.
  let bytes = new Uint8Array();
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const end = size + chunk.value.length;
    if (end > limits.bodyBytes) throw tooLarge();
    if (end > bytes.length) bytes = Buffer.concat([bytes], 2 * end);
    bytes.set(chunk.value, size);
    size = end;
  }
  return bytes.subarray(0, size);
}

function tooLarge(): Refused {
  return new Refused("too-large", "A body holds at most 2 MiB.");
}
