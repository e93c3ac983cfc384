import { defaultPolicy } from "../../../schema/constants.ts";
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import { cleaning } from "../../decide/delivery/wording.ts";
import { parseText } from "../../text/clean.ts";
import { toPolicy, toText, toWord } from "./bodies.ts";
import { localId } from "./id.ts";
import { announcePrompt } from "./prompts.ts";
import { exactRoute } from "./routes.ts";

type CompletionInput = Input<"completion-announce">;
type Announce = Answer<"completion-announce">;

/** What the client knows of a run, apart from its completion. */
export interface KnownRun {
  spawned?: Input<"spawn">;
  cancelled: boolean;
}

/**
 * `completion-announce` without the service. The client cannot know what the user has been told
 * since the spawn, so it always announces, with a prompt of its own that allows silence.
 */
export async function decideAnnounce(call: CompletionInput, known: KnownRun): Promise<Announce> {
  const completion = call.completion?.toString();
  const parent = (known.spawned ?? call).parent?.toString();
  const run = { ...call, ...known.spawned, ...(parent && { requesterIsSubagent: true }) };
  const common = {
    id: await localId(call.session, call.run, completion ?? ""),
    run: String(call.run),
    runs: [String(call.run)],
    completion,
    origin: exactRoute(run.origin ?? call.origin),
    parent,
    evidence: [],
    replayed: false,
  };
  if (known.cancelled) return { ...common, action: "skip", reason: "cancelled" };

  const policy = toPolicy(call.policy);
  const status = toWord(call.status) ?? "ok";
  const findings = parseText(toText(call.findings), cleaning(policy)).text;
  const reason = reasonFor(run, status, findings);
  const branch = branchFor(run, reason);
  const report = {
    announceType: run.announceType ?? "subagent task",
    label: run.label ?? "",
    status,
    findings,
  };
  const [token = ""] = [...policy.silentTokens, ...defaultPolicy.silentTokens];
  const prompt = announcePrompt(branch, report, token);
  return { ...common, action: "announce", reason, branch, prompt };
}

function reasonFor(run: CompletionInput, status: string, findings: string): Announce["reason"] {
  if (run.requesterIsSubagent) return "internal";
  if (status !== "ok") return "failed";
  return findings === "" ? "no-findings" : "not-delivered";
}

function branchFor(
  run: CompletionInput,
  reason: Announce["reason"],
): NonNullable<Announce["branch"]> {
  if (reason === "internal") return "internal";
  const parentDecides = run.finalAnswerWillBeFromParent || run.expectsCompletionMessage === false;
  return parentDecides || reason === "no-findings" ? "guarded" : "completion";
}
