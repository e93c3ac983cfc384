// The client's errors are worded for a programmer's log. These are for an operator.
import { isRefusal, ReplyonceError } from "../../client/error.ts";
import { explainFaults } from "../../wording/refusals.ts";

export function messageOf(error: unknown): string {
  if (!(error instanceof ReplyonceError)) {
    return error instanceof Error ? error.message : String(error);
  }
  switch (error.code) {
    case "unreachable":
      return "The service cannot be reached. Check your connection, and that it is running.";
    case "timeout":
      return "The service did not answer in time.";
    case "bad-response":
      return (
        `A proxy or gateway answered in place of the service, with HTTP ${error.status}. ` +
        "The service may be down or restarting."
      );
    case "session-busy":
      return "This session is too busy to answer. Try again in a moment.";
    case "forbidden":
      return "This key may not do that. Sign in with one of the tenant's full keys.";
    case "internal-error":
      return "The service ran into a fault of its own. Its log says which.";
    default:
      return explainFaults(error.errors) ?? error.message;
  }
}

/** Whether the service definitely stored nothing. After any other failure the call may have worked. */
export function wasRefused(error: unknown): error is ReplyonceError {
  return error instanceof ReplyonceError && (isRefusal(error) || error.code === "forbidden");
}
