// Stories in which a subagent has something to say.
import { excuse } from "../oracle/facts.ts";
import type { Agent } from "./agent.ts";
import {
  complete,
  inOwnWords,
  newChild,
  newFailure,
  type RunFields,
  runChild,
  spawn,
} from "./children.ts";
import { mayOutgrowMemory } from "./growth.ts";
import { Round } from "./round.ts";
import { askAndSend } from "./sends.ts";
import { asked, play, start } from "./turns.ts";

/** Children that end together, often while their parent is still in its turn. */
export async function delegates(agent: Agent): Promise<void> {
  const turn = asked(agent);
  const count = agent.world.random.pick([1, 1, 2, 3]);
  const children = Array.from({ length: count }, () => newChild(agent, turn.origin));
  let running: Promise<unknown> | undefined;
  const act = async (round: Round): Promise<void> => {
    running ??= Promise.all(children.map((child) => runChild(agent, child)));
    await round.life.pause(100, 3_000);
  };
  await play(agent, { ...turn, act, text: "NO_REPLY" });
  await running;
}

/** The race that holds exist for: the parent reads its child's result, and says it first. */
export async function racesItsChild(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const turn = asked(agent);
  const child = newChild(agent, turn.origin, { manner: world.random.pick(["bare", "tool"]) });
  const { fact } = child;
  child.retold = inOwnWords(agent, fact);
  const how = world.random.pick(["tool", "unasked", "at the end"]);
  // Advice is no row until the host reports it, and a completion must not fall in that gap.
  const waitsForHold = host.policy.sender === "host" || world.random.chance(0.5);
  let spawned: Promise<unknown> | undefined;
  let completed: Promise<void> | undefined;
  const act = async (round: Round): Promise<void> => {
    spawned ??= spawn(agent, child);
    await round.life.wait(spawned);
    completed ??= world.pause(0, 400).then(() => complete(agent, child));
    await (waitsForHold ? round.life.wait(completed) : round.life.pause(0, 400));
    if (how === "tool") await round.send(turn.origin, fact.text);
    if (how === "unasked") round.sendUnasked(turn.origin, fact);
    await mayOutgrowMemory(agent, round.life);
  };
  const text = how === "at the end" ? fact.text : "NO_REPLY";
  const { wasUndisturbed } = await play(agent, { ...turn, act, text }, [fact]);
  if (!wasUndisturbed) excuse([fact], "the racing parent lost the lock", child.run);
  if (host.policy.evidence === "delivered")
    excuse([fact], "a pending row was no evidence", child.run);
  await completed;
}

/** A round that never ends: only the lapse of its lease frees the result that it holds. */
export async function parentHangs(agent: Agent): Promise<void> {
  const script = { ...asked(agent), text: "" };
  const child = newChild(agent, script.origin);
  await spawn(agent, child);
  await agent.host.fleetingly((life) => start(agent, new Round(agent, life), script));
  await complete(agent, child);
}

/** The parent gives away a part of the result, or all of it but in another chat. */
export async function tellsOnlySome(agent: Agent): Promise<void> {
  const turn = asked(agent);
  const isElsewhere = agent.world.random.chance(0.5);
  const to = isElsewhere ? agent.someChat(turn.origin) : turn.origin;
  const part = agent.fact(...new Set([turn.origin, to]));
  const rest = isElsewhere ? part : agent.fact(turn.origin);
  const findings = isElsewhere ? part.text : `${part.text} ${rest.text}`;
  const child = newChild(agent, turn.origin, { fact: rest, report: { findings }, manner: "tool" });
  // A summary counts as told, so it is for the agent, not the service, to mend a failed send.
  rest.isLeftToService = false;
  if (!isElsewhere) excuse([part], "a fallback gave the findings whole", child.run);
  await spawn(agent, child);
  await play(agent, { ...turn, act: (round) => round.send(to, part.text), text: "" }, [part]);
  await complete(agent, child);
}

/** The same findings as last time are news again: only replies since the spawn are evidence. */
export async function reportsTheSameAgain(agent: Agent): Promise<void> {
  const origin = agent.newChat();
  const fact = agent.fact(origin, origin);
  const message = { id: agent.newId("send"), to: origin, text: fact.text };
  await agent.host.durably((life) => askAndSend(agent, life, message));
  // After a failure it would be sent again, perhaps after the spawn, and rightly count for both.
  if (fact.received.length === 0 || fact.excuses.size > 0) fact.owedAt.pop();
  else await runChild(agent, newChild(agent, origin, { fact }));
}

export async function childFails(agent: Agent): Promise<void> {
  await runChild(agent, newFailure(agent, agent.someChat()));
}

/** The parent stays silent: a round lists a run, so an answer to one completion passes for both. */
export async function childIsResumed(agent: Agent): Promise<void> {
  const first = newChild(agent, agent.someChat(), { manner: "silent" });
  const { run, origin, manner } = first;
  const second = newChild(agent, origin, { run, manner, completion: "again" });
  await runChild(agent, first);
  await agent.world.pause(10, 3_000);
  await complete(agent, second);
}

export async function childWasNeverSpawned(agent: Agent): Promise<void> {
  const child = newChild(agent, agent.someChat());
  child.report = { ...child.report, origin: child.origin, canHold: agent.world.random.chance(0.5) };
  await complete(agent, child);
}

/** Results that are not for the user, and which no fallback may send. */
export async function childOwesNothing(agent: Agent): Promise<void> {
  const child = newChild(agent, agent.someChat(), { fact: agent.fact(), manner: "silent" });
  const fields = agent.world.random.pick<RunFields>([
    { requesterIsSubagent: true },
    { finalAnswerWillBeFromParent: true },
    {},
  ]);
  if (Object.keys(fields).length === 0) child.report.findings = `<think>${child.fact.text}</think>`;
  await runChild(agent, child, fields);
}
