import { once } from "node:events";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { forgivingServer } from "./server.ts";

export const secret = `whsec_${Buffer.from("made-up-secret-for-pushed-events").toString("base64")}`;

/** A receiver of pushed events. A test replaces `answer` to make it fail or hang. */
export async function receiverForTest() {
  const server = forgivingServer(async (request, response) => {
    const body = await text(request);
    const { url, headers } = request;
    receiver.requests.push({ url, headers, body, event: JSON.parse(body || "null") });
    receiver.answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/events`;
  const receiver = {
    requests: [],
    answer: (response) => response.writeHead(204).end(),
    /** Its entry in REPLYONCE_WEBHOOKS. */
    webhook: { url, secret },
  };
  return receiver;
}
