// The one line that a user gets of a result which its parent did not tell.
import type { Policy } from "../../../schema/policy.ts";
import { parseText } from "../../text/clean.ts";
import { shorten } from "../../text/shorten.ts";
import { cleaning } from "../delivery/wording.ts";
import { NAME_LENGTH } from "../quoting.ts";
import { OUTCOMES } from "./prompts.ts";
import type { Result } from "./runs.ts";

/** Names the run and says how it ended. Its task and findings were not written for the user. */
export function lineFor({ run, completion: { status } }: Result, policy: Policy): string {
  const inOneLine = (text: string | null): string =>
    shorten(parseText(text ?? "", cleaning(policy)).text, NAME_LENGTH).replace(/\s+/g, " ");
  const kind = inOneLine(run.announceType) || "task";
  const label = inOneLine(run.label);
  const template = status === "ok" ? policy.untoldText : policy.failureText;
  if (template !== undefined) {
    // One pass, so that a label which itself holds "{status}" stays as it is.
    return template.replace(/\{(label|status)\}/g, (_, field) =>
      field === "label" ? label || kind : status,
    );
  }
  const ended = `The ${kind}${label && ` "${label}"`} ${OUTCOMES[status]}`;
  return status === "ok"
    ? `${ended}, but its result was not passed on. Ask me for it.`
    : `${ended} (status: ${status}).`;
}
