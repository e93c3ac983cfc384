// The service words a refusal for a host's log, with JSON pointers. These words are for an operator.
import type { Problem } from "../../schema/problem.ts";

type Faults = NonNullable<Problem["errors"]>;

const FIELDS: Record<string, string> = {
  "/chat": "The search",
  "/q": "The search",
  "/session": "The session's name",
  "/id": "The id",
  "/after": "The place to go on from",
  "/to": "The chat",
  "/to/channelType": "The channel type",
  "/to/platformId": "The platform id",
  "/to/threadId": "The thread id",
};

/** One sentence for each field that was refused. Undefined if no field was. */
export function explainFaults(faults: Faults): string | undefined {
  const sentences = faults.map(
    ({ pointer, detail }) => `${FIELDS[pointer] ?? `The field "${pointer.slice(1)}"`} ${detail}.`,
  );
  return sentences.join(" ") || undefined;
}
