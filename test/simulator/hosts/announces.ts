// The turns in which a parent is told of its children. Its model knows only what the prompts say.
import type { Announce } from "../../../schema/announce.ts";
import type { Route } from "../../../schema/message.ts";
import { excuse } from "../oracle/facts.ts";
import { isSameRoute } from "../oracle/users.ts";
import type { Agent } from "./agent.ts";
import type { Child, Manner } from "./children.ts";
import { Round } from "./round.ts";
import { play, playRound, type Script } from "./turns.ts";

/** Wakes the parent for the announces that are new to this process: one turn for each chat. */
export function takeUp(agent: Agent, announces: Announce[]): void {
  const { host, world } = agent;
  const byOrigin = new Map<Route, Announce[]>();
  for (const announce of announces) {
    if (announce.action !== "announce" || host.life.seen.has(announce.id)) continue;
    host.life.seen.add(announce.id);
    const child = agent.children.find(({ run }) => run === announce.run);
    if (!child) throw new Error(`An announce names ${announce.run}, which this session never ran.`);
    if (!announce.origin || !isSameRoute(announce.origin, child.origin)) {
      world.fail("an announce names its origin", `${announce.run}'s does not.`, agent.place);
    }
    if (child.isIgnored) continue;
    if (announce.parent) child.resume?.();
    else byOrigin.set(child.origin, [...(byOrigin.get(child.origin) ?? []), announce]);
  }
  for (const [origin, own] of byOrigin) host.begin(wake(agent, origin, own));
}

/** A turn for some announces, from the moment at which the host has them. */
export interface Wake {
  ids: string[];
  children: Child[];
}

async function wake(agent: Agent, origin: Route, announces: Announce[]): Promise<void> {
  const { host, wakes } = agent;
  const children = agent.children.filter((one) => announces.some((said) => reports(said, one)));
  const own = { ids: announces.map(({ id }) => id), children };
  for (const other of wakes) noteOverlap(own, other);
  const script = scriptFor(agent, origin, announces, children);
  wakes.add(own);
  // A host that takes deliveries keeps no announce on disk: the outbox must bring it back.
  await (host.policy.sender === "host"
    ? play(agent, script)
    : host.fleetingly((life) => playRound(agent, new Round(agent, life), script)));
  wakes.delete(own);
}

/** A round lists runs and not announces, so it handles whichever announce of them is the latest. */
function noteOverlap(later: Wake, earlier: Wake): void {
  if (later.ids.every((id) => earlier.ids.includes(id))) return;
  const isKin = (a: Child, b: Child): boolean =>
    a.run === b.run || (a.group !== undefined && a.group === b.group);
  const all = [...later.children, ...earlier.children];
  for (const child of all) {
    if (![later, earlier].every(({ children }) => children.some((one) => isKin(one, child))))
      continue;
    excuse([child.fact], "rounds for two announces of it overlapped", `${later.ids}`);
  }
}

function reports({ runs, prompt = "" }: Announce, { run, fact, report }: Child): boolean {
  // A label is in the prompt whatever the status, and also where its run is only still running.
  const cue = report.status ? `${fact.marker}" (failed|ran|was|ended)` : fact.marker;
  return runs.includes(run) && new RegExp(cue).test(prompt);
}

function scriptFor(agent: Agent, origin: Route, announces: Announce[], children: Child[]): Script {
  const { world } = agent;
  const words = wordsFor(agent, origin, children);
  // A round that lists one member of a group handles them all.
  const listsAll = world.random.chance(0.5);
  return {
    ...words,
    origin,
    announces: announces.flatMap(({ run, runs }) => (listsAll ? runs : [run])),
    policy: children[0]?.policy,
    onRound(round) {
      for (const child of children) noteTurn(agent, child, round, words);
      if (!world.strikes("announce's round cancelled", agent.place)) return;
      for (const { group } of children) group?.exceptions.set(round.id, "its round was cancelled");
      agent.host.begin(world.pause(0, 1_000).then(() => round.cancel()));
    },
  };
}

type Words = Pick<Script, "act" | "text" | "nudged"> & { isCombined?: boolean };

function wordsFor(agent: Agent, origin: Route, children: Child[]): Words {
  const byTool = (some: Child[]) => async (round: Round) => {
    for (const child of some) await round.send(origin, child.retold);
  };
  const [first] = children;
  if (first && children.length === 1) {
    const block = agent.addressed(origin, first.retold);
    const texts: Partial<Record<Manner, string>> = { bare: first.retold, block };
    return {
      act: byTool(first.manner === "tool" ? children : []),
      text: texts[first.manner] ?? "NO_REPLY",
      nudged: first.manner === "silent" ? undefined : block,
    };
  }
  agent.world.count("path", "one turn handles several results");
  const told = children.filter(({ manner }) => manner !== "silent");
  if (told.length === 0 || agent.world.random.chance(0.5)) {
    return { act: byTool(told), text: "NO_REPLY" };
  }
  const text = agent.addressed(origin, told.map(({ retold }) => retold).join("\n\n"));
  return { text, isCombined: true };
}

/** Where the rules let a second turn for a result repeat the first. */
function noteTurn({ host }: Agent, child: Child, round: Round, words: Words): void {
  const { evidence } = host.policy;
  const facts = [child.fact, ...child.fact.otherParts];
  child.turns += 1;
  child.wasCombined ||= words.isCombined;
  if (child.turns === 1) return;
  if (evidence === "delivered") excuse(facts, "a pending row was no evidence", round.id);
  if (child.report.status) excuse(facts, "a failure was announced in two rounds", round.id);
  // Turns may speak in another order than they began, so a combined answer bears on all of them.
  for (let turn = 2; child.wasCombined && turn <= child.turns; turn++) {
    excuse(facts, "a combined answer repeated a member", `turn ${turn}`);
  }
}
