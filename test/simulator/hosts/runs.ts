// Stories of groups, deadlines, retries, cancels, and subagents that have subagents.
import type { Route } from "../../../schema/message.ts";
import type { Group } from "../oracle/groups.ts";
import type { Agent } from "./agent.ts";
import { type Child, cancelRun, complete, newChild, newFailure, spawn } from "./children.ts";

/** Spawns a run, and returns the rest of its life. A group's members are all spawned before any ends. */
type Member = (agent: Agent, origin: Route, group?: Group) => Promise<() => Promise<void>>;

async function ends(agent: Agent, child: Child): Promise<void> {
  await agent.world.pause(10, 3_000);
  await complete(agent, child);
}

const succeeds: Member = async (agent, origin, group) => {
  const child = newChild(agent, origin, { group });
  await spawn(agent, child);
  return () => ends(agent, child);
};

const fails: Member = async (agent, origin, group) => {
  const child = newFailure(agent, origin, { group });
  await spawn(agent, child);
  return () => ends(agent, child);
};

/** It has no deadline either, so the others wait for as long as a hold can last. */
const hangs: Member = async (agent, origin, group) => {
  await spawn(agent, newChild(agent, origin, { group, fact: agent.fact() }));
  return async () => {
    agent.host.longHolds += 1;
  };
};

/** It dies without a word, or reports before its deadline, or after it. */
const hasADeadline: Member = async (agent, origin, group) => {
  const { world } = agent;
  const timeout = newFailure(agent, origin, { group });
  const deadlineSeconds = world.random.pick([2, 6, 20]);
  const earliestDeadline = world.clock.now + deadlineSeconds * 1000;
  await spawn(agent, timeout, { deadlineSeconds });
  return async () => {
    // Every member's spawn has been answered by now. One that came after this deadline found its group ended.
    if (world.clock.now >= earliestDeadline) {
      group?.exceptions.set("late spawn", "a member was spawned after another's deadline");
    }
    if (world.random.chance(0.4)) return;
    const child = newChild(agent, origin, { group, run: timeout.run });
    await world.pause(0, 8_000);
    await complete(agent, child);
    const isInTime = world.clock.now < earliestDeadline;
    timeout.fact.duty = isInTime ? "forbidden" : "waived";
    if (!isInTime) group?.exceptions.set(child.run, "a member reported after its deadline");
  };
};

/** Its failure is no news where the retry is known first. */
const isRetried: Member = async (agent, origin, group) => {
  const { world } = agent;
  const failure = newFailure(agent, origin, { group });
  await spawn(agent, failure);
  return async () => {
    const retry = newChild(agent, origin, { group });
    const isKnownFirst = world.random.chance(0.5);
    failure.fact.duty = isKnownFirst ? "forbidden" : "waived";
    if (!isKnownFirst) {
      await ends(agent, failure);
      group?.exceptions.set(retry.run, "a member was retried after it had ended");
    }
    // A retry inherits its origin and its group.
    await spawn(agent, retry, { replaces: failure.run, origin: undefined, group: undefined });
    await Promise.all([isKnownFirst && ends(agent, failure), ends(agent, retry)]);
  };
};

/** The cancel may come before the spawn, before the completion, or in a race with it. */
const isCancelled: Member = async (agent, origin, group) => {
  const { world } = agent;
  const child = newChild(agent, origin, { group });
  const when = world.random.pick(["before its spawn", "before its end", "at any time"]);
  child.fact.duty = when === "at any time" ? "waived" : "forbidden";
  if (when === "before its spawn") await cancelRun(agent, child);
  await spawn(agent, child);
  return async () => {
    const cancelled = world.pause(0, 3_000).then(() => cancelRun(agent, child));
    if (when === "before its end") await cancelled;
    await Promise.all([cancelled, ends(agent, child)]);
  };
};

/** It pauses for a helper of its own, and reports again once it is resumed with that one's result. */
const hasAHelper: Member = async (agent, origin, group) => {
  const { host, world } = agent;
  const pause = newChild(agent, origin, { group, completion: "paused" });
  const helper = newChild(agent, origin, { fact: agent.fact() });
  const { run } = pause;
  pause.report.canHold = true;
  pause.fact.duty = "forbidden";
  // The helper's spawn may overtake its parent's.
  await Promise.all([spawn(agent, pause), spawn(agent, helper, { parent: run })]);
  return async () => {
    await ends(agent, pause);
    if (world.random.chance(0.25)) {
      await cancelRun(agent, pause);
      await ends(agent, helper);
      return;
    }
    // Until the run is resumed, its note is all that there is, and the end of the hold announces it.
    pause.fact.duty = "owed";
    host.longHolds += 1;
    group?.exceptions.set(run, "a hold ran out");
    helper.resume = () => {
      helper.resume = undefined;
      pause.fact.duty = "forbidden";
      host.longHolds -= 1;
      group?.exceptions.delete(run);
      world.count("path", "paused run is resumed");
      host.begin(ends(agent, newChild(agent, origin, { group, run })));
    };
    await ends(agent, helper);
  };
};

export async function fansOut(agent: Agent): Promise<void> {
  const { random } = agent.world;
  const origin = agent.someChat();
  const name = agent.newId("group");
  const group: Group = { name, runs: [], canHold: random.chance(0.7), exceptions: new Map() };
  agent.groups.push(group);
  const odd = [fails, hangs, hasADeadline, hasADeadline, isRetried, isCancelled, hasAHelper];
  const members = Array.from({ length: random.between(2, 3) }, () =>
    random.chance(0.6) ? succeeds : random.pick(odd),
  );
  const lives = await Promise.all(members.map((member) => member(agent, origin, group)));
  await Promise.all(lives.map((live) => live()));
}

async function alone(agent: Agent, member: Member): Promise<void> {
  const live = await member(agent, agent.someChat());
  await live();
}

export function childHasADeadline(agent: Agent): Promise<void> {
  return alone(agent, hasADeadline);
}

export function childIsRetried(agent: Agent): Promise<void> {
  return alone(agent, isRetried);
}

export function childIsCancelled(agent: Agent): Promise<void> {
  return alone(agent, isCancelled);
}

export function childHasAHelper(agent: Agent): Promise<void> {
  return alone(agent, hasAHelper);
}
