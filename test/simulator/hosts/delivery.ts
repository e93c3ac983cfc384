// Stories in which one reply is several messages, or a message is edited.
import { excuse, excuseBadSend, inParagraphs } from "../oracle/facts.ts";
import type { Agent } from "./agent.ts";
import { complete, newChild, runChild, spawn } from "./children.ts";
import { mayOutgrowMemory } from "./growth.ts";
import type { Round } from "./round.ts";
import { askAndSend } from "./sends.ts";
import { asked, NOTE, play } from "./turns.ts";

/** Room for one fact, and not for two. */
const IN_PARTS = { maxLength: 60 };

/** A preview is edited into the answer, which the model then gives again as its final text. */
export async function streamsItsAnswer(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const turn = asked(agent);
  const { origin } = turn;
  const fact = agent.answerTo(turn);
  let runs = 0;
  const act = async (round: Round): Promise<void> => {
    if (++runs > 1) excuse([fact], "a re-run streamed by edits, and not by drafts", round.id);
    const preview = await round.send(origin, host.users.words(), { role: "progress" });
    if (preview.result !== "delivered") return void (await round.send(origin, fact.text));
    const edit = { operation: "edit", edits: preview.id } as const;
    await round.send(origin, fact.text.replace(fact.marker, ""), { ...edit, role: "progress" });
    await round.send(origin, fact.text, { ...edit, role: world.random.pick([undefined, "final"]) });
    await mayOutgrowMemory(agent, round.life);
  };
  await play(agent, { ...turn, act, text: world.random.pick([fact.text, NOTE]) }, [fact]);
}

/** A message tells a result, and is then edited into something else. The result is owed again. */
export async function editsAResultAway(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const to = agent.newChat();
  const child = newChild(agent, to);
  const message = { id: agent.newId("send"), to, text: child.fact.text };
  await spawn(agent, child);
  const result = await host.durably((life) => askAndSend(agent, life, message));
  const completed = world.pause(0, 1_000).then(() => complete(agent, child));
  if (result === "delivered") {
    await world.pause(0, 2_000);
    const id = agent.newId("send");
    const edit = {
      id,
      to,
      text: host.users.words(),
      operation: "edit",
      edits: message.id,
    } as const;
    const edited = await host.durably((life) => askAndSend(agent, life, edit));
    if (edited !== "delivered") excuseBadSend([child.fact], id);
  }
  if (host.policy.evidence === "delivered") {
    excuse([child.fact], "a pending row was no evidence", message.id);
  }
  await completed;
}

export async function answersInParts(agent: Agent): Promise<void> {
  const turn = asked(agent);
  const facts = [agent.answerTo(turn), agent.answerTo(turn), agent.answerTo(turn)];
  const whole = inParagraphs(facts);
  const text = agent.world.random.pick([whole, agent.addressed(turn.origin, whole)]);
  await play(agent, { ...turn, text, policy: IN_PARTS }, facts);
}

/** Long findings go out in parts. The result is told only if every part arrives. */
export async function childReportsInParts(agent: Agent): Promise<void> {
  const origin = agent.someChat();
  const fact = agent.fact(origin);
  const findings = inParagraphs([fact, agent.fact(origin), agent.fact(origin)]);
  const manner = agent.world.random.pick(["bare", "silent"]);
  const choices = { fact, retold: findings, manner, report: { findings }, policy: IN_PARTS };
  await runChild(agent, newChild(agent, origin, choices));
}

/** An answer of three messages. Where one fails, the model starts again from the first. */
export async function retriesFromTheTop(agent: Agent): Promise<void> {
  const { host, world } = agent;
  const turn = asked(agent);
  const facts = [1, 2, 3].map(() => Object.assign(agent.answerTo(turn), { isLeftToService: true }));
  const sendAll = async (round: Round): Promise<void> => {
    for (const [index, fact] of facts.entries()) {
      const { id, result } = await round.send(turn.origin, fact.text);
      if (result === "unknown" || result === "pending") noteDoubt(id);
      // A part that bounced comes after later ones, which must then follow it again.
      const overtook = facts.slice(index + 1).filter(({ received }) => received.length > 0);
      if (result === "delivered") excuse(overtook, "another part of its reply failed", id);
      if (result !== "failed") continue;
      while (!fact.failures.includes(id)) await round.life.wait(world.clock.sleep(200));
      world.count("path", "reply is retried from the top");
      return sendAll(round);
    }
  };
  // A send in doubt may have changed what the user read last, and then earlier texts are news again.
  const noteDoubt = (id: string): void => excuse(facts, "another part of its reply failed", id);
  const act = (round: Round): Promise<void> => {
    if (host.policy.evidence === "delivered")
      excuse(facts, "a pending row was no evidence", round.id);
    return sendAll(round);
  };
  await play(agent, { ...turn, act, text: "NO_REPLY" }, facts);
}
