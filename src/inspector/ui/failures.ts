// The client's errors are worded for a programmer's log. These are for an operator.
import { isRefusal, ReplyonceError } from "../../client/error.ts";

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
    default:
      // Show only the first line. The others repeat it, field by field.
      return error.message.split("\n", 1).join("");
  }
}

/** Whether the service surely stored nothing. After any other failure the call may have worked. */
export function wasRefused(error: unknown): error is ReplyonceError {
  return error instanceof ReplyonceError && (isRefusal(error) || error.code === "forbidden");
}
