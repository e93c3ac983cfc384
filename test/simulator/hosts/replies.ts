// Stories in which the agent itself has something to say.
import type { Agent } from "./agent.ts";
import { mayOutgrowMemory } from "./growth.ts";
import { askAndSend, release } from "./sends.ts";
import { asked, NOTE, play, type Script } from "./turns.ts";

export async function answersAtTheEnd(agent: Agent): Promise<void> {
  const { random } = agent.world;
  const turn = asked(agent);
  const fact = agent.answerTo(turn);
  const block = agent.addressed(turn.origin, fact.text);
  const text = agent.withThoughts(random.pick([fact.text, block, `${block}\n${NOTE}`]));
  await play(agent, { ...turn, text, nudged: random.pick([block, fact.text, ""]) }, [fact]);
}

/** The duplicate that the service exists for: an answer by tool, and then again as final text. */
export async function answersAndRepeats(agent: Agent): Promise<void> {
  const { random } = agent.world;
  const turn = asked(agent);
  const fact = agent.answerTo(turn);
  const how = random.pick(["once", "once", "twice", "unasked", "after silence"]);
  const role = random.pick([undefined, "final"]);
  const said = agent.withThoughts(fact.text);
  const act: Script["act"] = async (round) => {
    if (how === "unasked") return round.sendUnasked(turn.origin, fact);
    if (how === "after silence") await round.send(turn.origin, "NO_REPLY");
    await round.send(turn.origin, said, { role });
    await mayOutgrowMemory(agent, round.life);
    if (how === "twice") await round.send(turn.origin, `**${fact.text}**`, { role });
  };
  const text = random.pick([fact.text, agent.addressed(turn.origin, fact.text), NOTE, "NO_REPLY"]);
  await play(agent, { ...turn, act, text }, [fact]);
}

export async function reportsThenAnswers(agent: Agent): Promise<void> {
  const turn = asked(agent);
  const [progress, answer] = [agent.fact(turn.origin), agent.answerTo(turn)];
  const act: Script["act"] = (round) =>
    round.send(turn.origin, progress.text, { role: "progress" });
  const block = agent.addressed(turn.origin, answer.text);
  const text = agent.host.policy.replyRule === "any-reply" ? block : answer.text;
  await play(agent, { ...turn, act, text, nudged: block }, [progress, answer]);
}

/** What was said in one chat or thread is still owed in another. */
export async function tellsTwoChats(agent: Agent): Promise<void> {
  const turn = asked(agent);
  const other = agent.someChat(turn.origin);
  const fact = agent.fact(turn.origin, other);
  const act: Script["act"] = (round) => round.send(other, fact.text, { role: "final" });
  await play(agent, { ...turn, act, text: agent.addressed(turn.origin, fact.text) }, [fact]);
}

/** What was sent before a round began is not its answer. */
export async function answersAfterANotice(agent: Agent): Promise<void> {
  const origin = agent.newChat();
  const [notice, answer] = [agent.fact(origin), agent.fact(origin)];
  const message = {
    id: agent.newId("send"),
    to: origin,
    text: notice.text,
    role: "final",
  } as const;
  await agent.host.durably((life) => askAndSend(agent, life, message));
  const neverStarts = agent.world.random.chance(0.3);
  // A round that is never started begins where the last one ended.
  if (neverStarts) await play(agent, { text: "", neverStarts });
  const inbound = agent.newInbound(origin);
  await play(agent, { origin, inbound, text: answer.text, neverStarts }, [answer]);
}

export async function neverStartsItsRound(agent: Agent): Promise<void> {
  const origin = agent.someChat();
  const fact = agent.fact(origin);
  const isSent = agent.world.random.chance(0.5);
  const act: Script["act"] = async (round) => isSent && round.sendUnasked(origin, fact);
  await play(agent, { origin, act, text: fact.text, neverStarts: true }, [fact]);
}

export async function thinksInPrivate(agent: Agent): Promise<void> {
  await play(agent, { ...asked(agent), text: agent.fact().text, policy: { bareText: "private" } });
}

/** A text with no route is kept, and at times an operator sends it on. */
export async function hasNowhereToSend(agent: Agent): Promise<void> {
  const { random } = agent.world;
  const to = agent.someChat();
  const fact = agent.fact(to);
  const isMisnamed = agent.host.policy.replyRule !== "never" && random.chance(0.5);
  const misnamed = { ...asked(agent), text: `<message to="nobody">${fact.text}</message>` };
  const { ending } = await play(agent, isMisnamed ? misnamed : { text: fact.text });
  // A host that was killed may never see the answer that names the text, which then stays listed.
  const isLeft = random.chance(0.3) || ending.withheld.length === 0;
  if (isLeft) fact.mayBeWithheld = [isMisnamed ? "unknown-destination" : "no-origin"];
  else for (const { id } of ending.withheld) await release(agent, id, to);
}
