import type { PolicyInput } from "../../schema/policy.ts";

/** For a host that sends every message by itself, and whose final text is its ordinary reply. */
export const HOST_SENDS = {
  replyRule: "never",
  sender: "host",
  bareText: "deliver",
  // The host can still fail or refuse a send that the service has let through.
  evidence: "delivered",
} as const satisfies PolicyInput;
