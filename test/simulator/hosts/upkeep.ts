// What goes on beside the conversations: the outbox, and a session that is erased.
import { limits } from "../../../schema/constants.ts";
import { only, type Records } from "../oracle/records.ts";
import type { Agent } from "./agent.ts";
import { takeUp } from "./announces.ts";
import type { Host, Life } from "./host.ts";
import { deliver } from "./sends.ts";
import { LONGEST_LEASE } from "./turns.ts";

const OLDER_THAN = 6;

/** Polls until faults have stopped, and nothing has turned up for longer than any lease. */
export async function pollOutbox(host: Host, agents: Agent[]): Promise<void> {
  const { world } = host;
  const scopes = world.random.chance(0.7) ? [undefined] : agents.map((agent) => agent.session);
  const pollUntilQuiet = async (): Promise<void> => {
    for (let isDone = false; !isDone; ) {
      const wasIdle = world.isCalm && host.jobs === 0 && host.unsettledCalls.length === 0;
      await world.clock.sleep(((wasIdle ? LONGEST_LEASE : 0) + OLDER_THAN + 2) * 1000);
      isDone = wasIdle;
      for (const session of scopes) {
        if (await host.durably((life) => poll(host, life, agents, session))) isDone = false;
      }
    }
  };
  await pollUntilQuiet();
  if (host.longHolds === 0) return;
  world.count("path", "hold runs to its limit");
  await world.clock.sleep(limits.holdSeconds * 1000);
  await pollUntilQuiet();
}

/** Says whether anything turned up. */
async function poll(host: Host, life: Life, agents: Agent[], session?: string): Promise<boolean> {
  const { random } = host.world;
  const found = await life.call("outbox", {
    session,
    olderThanSeconds: OLDER_THAN,
    limit: random.pick([1, 100, 100]),
    poll: random.pick([undefined, random.letters(8)]),
  });
  const hasFound = found.deliveries.length + found.announces.length > 0;
  if (hasFound) host.world.count("path", `outbox of a ${session ? "session" : "tenant"} offers`);
  for (const agent of agents) {
    const isOwn = (entry: { session: string }): boolean => entry.session === agent.session;
    takeUp(agent, found.announces.filter(isOwn));
    for (const row of found.deliveries.filter(isOwn)) await deliver(agent, life, row);
  }
  return (found.more && (await poll(host, life, agents, session))) || hasFound;
}

/** Writes before, during and after an erase. The first must be gone, and the last must stay. */
export async function isErased(agent: Agent, records: Records): Promise<void> {
  const { session, host, world, place } = agent;
  const write = (id: string): Promise<unknown> => {
    const sent = [{ id, to: agent.someChat(), text: id }];
    return host.durably((life) => life.call("end-of-turn", { session, round: id, sent }));
  };
  // A late copy of a call is a new call to a session that has forgotten its key.
  const copiesLand = async (): Promise<void> => {
    while (host.unsettledCalls.length > 0) await world.clock.sleep(500);
  };
  await write("before");
  await copiesLand();
  await Promise.all([write("during"), host.durably((life) => life.call("erase", { session }))]);
  await copiesLand();
  await write("after");
  await world.clock.sleep(10_000);

  world.count("path", "erase");
  const ids = only("message", await records.timeline(place)).map((row) => row.id);
  if (ids.includes("before")) world.fail("what is erased stays erased", `Rows: ${ids}.`, place);
  if (!ids.includes("after")) world.fail("nothing acknowledged is missing", `Rows: ${ids}.`, place);
}
