// A session with a duplicate, a failed send and an unknown destination, so that the inspector has
// something to explain and to release.
import type { Client } from "../client/index.ts";
import { replyonceHost } from "./replyonce-host.ts";
import { block } from "./script.ts";

const deployed = "Version 2.14 is live in all three regions. Error rate: 0.02%.";
const expiry = "The certificate for the checkout service expires in 6 days.";

export async function playMishaps(client: Client, session: string): Promise<void> {
  const chat = { session, origin: { channelType: "slack", platformId: "C04OPS" } };
  const host = replyonceHost(client, chat);
  await host({
    async question({ send }) {
      await send(deployed);
      return block(deployed);
    },
  });
  await replyonceHost(client, { ...chat, outage: "ratelimited" })({
    question: async () => block("The nightly backup finished: 41 GB in 12 minutes."),
  });
  await host({ question: async () => block(expiry, "on-call") });
}
