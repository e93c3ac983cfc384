// Reads a host's fields as the service's schemas do, without loading Zod. It refuses nothing,
// because a call that the service has refused must still be decided here.
import { defaultPolicy } from "../../../schema/constants.ts";
import type { Message, MessageInput } from "../../../schema/message.ts";
import type { Policy, PolicyInput } from "../../../schema/policy.ts";
import { toRoute } from "./routes.ts";

/** One character can take two UTF-16 units. */
const SHORTEST_PART = 2;

/** Later fields win, unless they are absent. */
export function mergePolicies(...policies: (PolicyInput | null | undefined)[]): PolicyInput {
  const fields = policies.flatMap((policy) => Object.entries(policy ?? {}));
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined && value !== null));
}

/** A call's policy over the built-in one. Only the service knows the deployment's. */
export function toPolicy(input: PolicyInput | null | undefined): Policy {
  const merged = mergePolicies(defaultPolicy, input);
  const { silentTokens, hiddenTags, maxLength, maxMessages, failureText, untoldText, ...choices } =
    merged;
  const words = Object.entries(choices).map(([name, word]) => [name, toWord(word)]);
  const length = Math.floor(Number(maxLength));
  return {
    ...Object.fromEntries(words),
    silentTokens: toNames(silentTokens),
    hiddenTags: toNames(hiddenTags),
    failureText: failureText?.toString().trim(),
    untoldText: untoldText?.toString().trim(),
    maxMessages: Number(maxMessages) || undefined,
    maxLength: length >= SHORTEST_PART ? length : undefined,
  };
}

/** It leaves out `sentAt`, which only judgements of a run's result read. */
export function toMessage(input: MessageInput): Message {
  return {
    id: String(input.id),
    to: toRoute(input.to),
    kind: toWord(input.kind) ?? "chat",
    text: toText(input.text),
    files: [input.files ?? []].flat().map(toFileName),
    operation: toWord(input.operation),
    edits: input.edits?.toString(),
    payload: input.payload ?? undefined,
    role: toWord(input.role),
  };
}

/** An attachment that is not a name cannot be compared, so it is made equal to no other. */
function toFileName(file: unknown): string {
  return typeof file === "string" ? toText(file) : crypto.randomUUID();
}

export function toText(text: string | null | undefined): string {
  return String(text ?? "").toWellFormed();
}

export function toWord<T extends string>(word: T | null | undefined): T | undefined {
  return word?.toString().toLowerCase() as T | undefined;
}

function toNames(names: string[] | null | undefined): string[] {
  const trimmed = [names ?? []].flat().map((name) => String(name).trim());
  return trimmed.filter((name) => name !== "");
}
