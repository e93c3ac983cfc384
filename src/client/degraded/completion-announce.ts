import { defaultPolicy } from "../../../schema/constants.ts";
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import { clean } from "../../text/clean.ts";
import { localId } from "./id.ts";
import { announcePrompt } from "./prompts.ts";
import { toRules } from "./rules.ts";

type Call = Input<"completion-announce">;
type Announce = Answer<"completion-announce">;

/** `completion-announce` without the service: always announce, and let the prompt guard. */
export async function decideAnnounce(call: Call, spawned?: Input<"spawn">): Promise<Announce> {
  const run = { ...call, ...spawned };
  const rules = toRules(call.policy);
  const status = call.status?.toLowerCase() ?? "ok";
  const findings = clean(String(call.findings ?? ""), rules);
  const reason = reasonFor(run, status, findings);
  const branch = branchFor(run, reason);
  const report = {
    announceType: run.announceType ?? "subagent task",
    label: run.label ?? "",
    status,
    findings,
  };
  const [token = ""] = [...rules.silentTokens, ...defaultPolicy.silentTokens];
  const completion = call.completion?.toString();
  return {
    id: await localId(call.session, call.run, completion ?? ""),
    run: String(call.run),
    runs: [String(call.run)],
    completion,
    action: "announce",
    reason,
    branch,
    prompt: announcePrompt(branch, report, token),
    evidence: [],
    replayed: false,
  };
}

function reasonFor(run: Call, status: string, findings: string): Announce["reason"] {
  if (run.requesterIsSubagent) return "internal";
  if (status !== "ok") return "failed";
  return findings === "" ? "no-findings" : "not-delivered";
}

function branchFor(run: Call, reason: Announce["reason"]): NonNullable<Announce["branch"]> {
  if (reason === "internal") return "internal";
  const parentDecides = run.finalAnswerWillBeFromParent || run.expectsCompletionMessage === false;
  return parentDecides || reason === "no-findings" ? "guarded" : "completion";
}
