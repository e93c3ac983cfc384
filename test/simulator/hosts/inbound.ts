// Stories in which a user's message comes more than once, is never answered, or is taken back.
import { excuse, type Fact } from "../oracle/facts.ts";
import type { Agent } from "./agent.ts";
import { Round } from "./round.ts";
import { asked, play, playRound, type Script, start } from "./turns.ts";

/** A model that runs again finds other words, so only the facts can show that it is a repeat. */
function reworded({ host }: Agent, { marker }: Fact): string {
  return `${host.users.words()} ${marker}.`;
}

/** The platform delivers a message again after its turn. Nothing else mends a send that failed. */
export async function isRedelivered(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const turn = asked(agent);
  const fact = Object.assign(agent.answerTo(turn), { isLeftToService: true });
  // A promise does not count as an answer, so only `inboundState` can stop a second one.
  const isPromise = host.readsInboundState && world.random.chance(0.3);
  const isByTool = !isPromise && world.random.chance(0.4);
  for (let left = world.random.between(1, 3); left > 0; left--) {
    const text = isPromise ? `I'll remind you at ${fact.marker}.` : reworded(agent, fact);
    const act: Script["act"] = (round) => round.send(turn.origin, text, { role: "final" });
    const script = isByTool ? { act, text: "NO_REPLY" } : { text };
    const failures = [...fact.failures];
    await play(agent, { ...turn, ...script }, [fact]);
    fact.outdatedFailures = failures;
    await world.pause(0, 4_000);
  }
}

/** Two rounds answer one message at once: a slow one and its re-run, or two without the lock. */
export async function hasATwin(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const turn = asked(agent);
  const fact = Object.assign(agent.answerTo(turn), { isLeftToService: true });
  const twin = (): Script => ({
    ...turn,
    text: world.random.pick([agent.addressed(turn.origin, fact.text), reworded(agent, fact)]),
    neverStarts: world.random.chance(0.5),
    leaseSeconds: 2,
  });
  const quick = world.pause(0, 1_000).then(() => play(agent, twin(), [fact]));
  const slow = twin();
  if (world.random.chance(0.5)) {
    if (host.policy.sender === "host") {
      excuse([fact], "a twin ended before the host reported its own send", turn.inbound);
    }
  } else {
    const isByTool = world.random.chance(0.5);
    const text = reworded(agent, fact);
    slow.act = async (round) => {
      await round.life.wait(quick);
      if (isByTool) await round.send(turn.origin, text, { role: "final" });
    };
    if (isByTool) slow.text = "NO_REPLY";
  }
  await Promise.all([quick, play(agent, slow, [fact])]);
}

/** The host takes a message in, and then never gets to it. */
export async function isForgotten(agent: Agent): Promise<void> {
  const turn = asked(agent);
  await agent.host.durably((life) => start(agent, new Round(agent, life), { ...turn, text: "" }));
  agent.answerTo(turn).isLeftToService = true;
}

/** The user says "stop". What the model says after that must not go out. */
export async function isStopped(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const turn = asked(agent);
  const [racing, late] = [agent.fact(turn.origin), agent.fact(turn.origin)];
  Object.assign(racing, { duty: "waived" });
  Object.assign(late, { duty: "forbidden" });
  let cancelled = Promise.resolve();
  const script: Script = {
    ...turn,
    onRound(round) {
      cancelled = world.pause(0, world.random.pick([0, 1_000])).then(() => round.cancel());
      host.begin(cancelled);
    },
    async act(round) {
      await round.send(turn.origin, racing.text, { role: "progress" });
      await round.life.wait(cancelled);
      if (world.random.chance(0.5)) await round.send(turn.origin, late.text);
    },
    text: world.random.pick([late.text, agent.addressed(turn.origin, late.text)]),
  };
  const played = await host.fleetingly((life) => playRound(agent, new Round(agent, life), script));
  if (played && host.readsInboundState) await play(agent, { ...turn, text: late.text });
}
