// From a host to the chat platform, and the receipts that follow.
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { Delivery, Route } from "../../../schema/message.ts";
import { excuse } from "../oracle/facts.ts";
import type { Agent } from "./agent.ts";
import { takeUp } from "./announces.ts";
import type { Life } from "./host.ts";
import type { Fate, Outgoing } from "./platform.ts";

export type Asking = Outgoing & Pick<Input<"messages">, "inbound" | "origin">;

/** How a send ended, as far as its sender can tell. Undefined where it made none. */
export type Result = Fate | undefined;

/** Sends a row that the service has recorded. If the host dies first, the outbox has it. */
export async function deliver(
  agent: Agent,
  life: Life,
  row: Outgoing & Partial<Pick<Delivery, "state">>,
): Promise<Result> {
  if (row.state !== "pending") return undefined;
  const { host, world, platform, place } = agent;
  await life.pause(5, 300);
  const send = platform.transmit(row);
  const { fate, correction } = send;
  if (correction) {
    send.correction = undefined;
    host.begin(correct(agent, row, correction));
  }
  const isLate = world.strikes("receipt late", place);
  if (host.policy.evidence === "delivered" && (isLate || fate === "retry")) {
    excuse(host.users.factsIn(row.text), "a pending row was no evidence", row.id);
  }
  if (fate === "failed") host.begin(reportFailure(agent, row));
  else if (fate === "retry") await askForRetry(agent, life, row);
  else if (fate !== "pending") {
    if (isLate) await life.pause(1_000, 15_000);
    // The platform may have changed its word meanwhile, and `correct` reports that.
    if (send.fate === fate) await report(agent, life, { id: row.id, state: fate });
  }
  return fate;
}

/** A send in mid-turn, which asks first. */
export async function askAndSend(agent: Agent, life: Life, message: Asking): Promise<Result> {
  const { session, host } = agent;
  const answer = await life.call("messages", { session, ...message, policy: host.policy });
  takeUp(agent, answer.announces ?? []);
  if (answer.action !== "send") return undefined;
  return deliver(agent, life, { ...message, text: answer.text ?? "", state: answer.state });
}

export function release(agent: Agent, id: string, to?: Route): Promise<void> {
  return agent.host.durably(async (life) => {
    const input = { session: agent.session, id, to };
    const released = await life.callUnless("made-good", "release", input);
    if (released) await deliver(agent, life, released.delivery);
  });
}

async function report(
  agent: Agent,
  life: Life,
  receipt: Omit<Input<"receipts">, "session">,
): Promise<Answer<"receipts">> {
  const answer = await life.call("receipts", { session: agent.session, ...receipt });
  if (answer.announces.length > 0) agent.world.count("path", "receipt reopens a completion");
  takeUp(agent, answer.announces);
  return answer;
}

async function askForRetry(agent: Agent, life: Life, row: Outgoing): Promise<void> {
  const afterSeconds = agent.world.random.pick([undefined, 1, 10]);
  const reported = agent.host.durably((next) =>
    report(agent, next, { id: row.id, state: "retry", afterSeconds }),
  );
  agent.host.begin(
    reported.then(({ state }) => {
      if (state !== "failed") return undefined;
      agent.world.count("path", "retries run out");
      agent.platform.giveUp(row);
      return reportFailure(agent, row);
    }),
  );
  await life.wait(reported);
}

/** The platform changes its word: a send in doubt is cleared up, or a delivered one bounces. */
async function correct(agent: Agent, row: Outgoing, state: "delivered" | "failed"): Promise<void> {
  const { host, world, platform, session } = agent;
  await world.pause(400, 6_000);
  Object.assign(platform.sends.get(row.id) ?? {}, { fate: state });
  world.count("path", `receipt is changed to ${state}`);
  if (state === "delivered") {
    await host.durably((life) => report(agent, life, { id: row.id, state }));
    return;
  }
  // The latest receipt stands, so a `delivered` that is still on its way would hide the bounce.
  const isConfirming = (): boolean =>
    host.unsettledCalls.some(
      ({ place, input }) =>
        place.session === session &&
        "state" in input &&
        input.id === row.id &&
        input.state === "delivered",
    );
  while (isConfirming()) await world.clock.sleep(500);
  await reportFailure(agent, row);
}

async function reportFailure(agent: Agent, row: Outgoing): Promise<void> {
  const { host, world } = agent;
  // Platforms take their time to give up, and much may come to rest on the row meanwhile.
  await world.pause(0, 3_000);
  const facts = host.users.factsIn(row.text);
  for (const { fact, group } of agent.children) {
    if (facts.includes(fact)) group?.exceptions.set(row.id, "a reply that told it failed");
  }
  const { withheld } = await host.durably((life) =>
    report(agent, life, { id: row.id, state: "failed", error: "Forbidden" }),
  );
  for (const fact of facts) fact.failures.push(row.id);
  if (facts.some((fact) => fact.inbound && fact.isLeftToService)) return;
  const copy = withheld.find((kept) => kept.text === row.text);
  await (copy ? release(agent, copy.id) : sayAgain(agent, row));
}

/** What an agent does on a notice. Results are left to the service, which has to reopen them. */
export async function sayAgain(agent: Agent, { id, to, text }: Outgoing): Promise<void> {
  if (agent.host.users.factsIn(text).every((fact) => fact.isLeftToService)) return;
  const again = `${id}+`;
  await agent.host.durably((life) =>
    askAndSend(agent, life, { id: again, round: again, to, text }),
  );
}
