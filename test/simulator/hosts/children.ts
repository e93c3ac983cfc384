// Subagents, and the calls that report on them.
import type { Announce } from "../../../schema/announce.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import type { PolicyChoices } from "../../../schema/policy.ts";
import type { Fact } from "../oracle/facts.ts";
import type { Group } from "../oracle/groups.ts";
import type { Agent } from "./agent.ts";
import { takeUp } from "./announces.ts";

/** What the parent's model does with an announce. */
export type Manner = "bare" | "block" | "tool" | "silent" | "says it when nudged";

export type RunFields = Omit<Input<"spawn">, "session" | "run">;

/** One ending of a run. A run that is resumed, or that outlives its deadline, has several. */
export interface Child {
  run: string;
  completion?: string;
  origin: Route;
  /** Its findings or, for a failure, the run's label. */
  fact: Fact;
  /** What the parent would say of it. */
  retold: string;
  manner: Manner;
  report: Omit<Input<"completion-announce">, "session" | "run">;
  /** In how many turns the parent has been told. */
  turns: number;
  /** One of those turns put it in one text with other results. */
  wasCombined?: boolean;
  isIgnored: boolean;
  group?: Group;
  /** For the turns that tell it. */
  policy?: PolicyChoices;
  /** For a run with a parent: resumes that parent. */
  resume?: () => void;
}

/** No later check takes this for a repeat of the fact, so only a skip can stop it. */
export function inOwnWords({ host }: Agent, fact: Fact): string {
  return `${fact.text} ${host.users.words()}.`;
}

export function newChild(agent: Agent, origin: Route, choices: Partial<Child> = {}): Child {
  const { host, world } = agent;
  const fact = choices.fact ?? agent.fact(origin);
  const child: Child = {
    run: choices.run ?? agent.newId("run"),
    origin,
    fact,
    retold: world.random.pick([fact.text, inOwnWords(agent, fact)]),
    manner: world.random.pick(["bare", "block", "tool", "silent", "says it when nudged"]),
    report: { findings: agent.withThoughts(fact.text) },
    turns: 0,
    isIgnored: world.strikes("announce ignored", agent.place),
    ...choices,
  };
  for (const one of [fact, ...fact.otherParts]) {
    Object.assign(one, { run: child.run, isLeftToService: true });
    // Under these policies the findings never go out, and an untold result is listed instead.
    if (host.policy.fallback !== "findings") one.mayBeWithheld.push("untold");
    if (host.policy.sender === "host") one.mayBeWithheld.push("undeliverable");
  }
  agent.children.push(child);
  return child;
}

/** The user is owed its label, and must never see its half-done findings. */
export function newFailure(agent: Agent, origin: Route, choices: Partial<Child> = {}): Child {
  const status = agent.world.random.pick(["error", "timeout", "killed", "unknown"]);
  return newChild(agent, origin, { report: { status, findings: agent.fact().text }, ...choices });
}

export async function spawn(agent: Agent, child: Child, fields?: RunFields): Promise<void> {
  const { run, origin, fact, report, group } = child;
  const label = report.status ? fact.text.slice(0, -1) : undefined;
  const input = { session: agent.session, run, origin, label, group: group?.name, ...fields };
  group?.runs.push(run);
  await agent.host.durably((life) => life.call("spawn", input));
}

/** Reports a completion. It returns at the first answer, though that may be a hold. */
export async function complete(agent: Agent, child: Child): Promise<void> {
  const { session, host, world } = agent;
  const { run, completion, report, group } = child;
  const input = {
    session,
    run,
    completion,
    endedAt: world.clock.now,
    canHold: group?.canHold,
    ...report,
    policy: host.policy,
  };
  const ask = (): Promise<Announce> =>
    host.durably((life) => life.call("completion-announce", input));
  const follow = async (answer: Announce): Promise<void> => {
    takeUp(agent, [answer]);
    // Some hosts ask again. The others wait to hear from `end-of-turn` or the outbox.
    if (answer.action !== "hold" || world.random.chance(0.5)) return;
    await world.clock.sleep((answer.retryAfterSeconds ?? 0) * 1000);
    await follow(await ask());
  };
  host.begin(follow(await ask()));
}

export async function runChild(agent: Agent, child: Child, fields?: RunFields): Promise<void> {
  await spawn(agent, child, fields);
  await agent.world.pause(10, 3_000);
  await complete(agent, child);
}

export async function cancelRun(agent: Agent, { run }: Child): Promise<void> {
  await agent.host.durably(async (life) => {
    const { announces } = await life.call("cancel", { session: agent.session, runs: [run] });
    takeUp(agent, announces);
  });
}
