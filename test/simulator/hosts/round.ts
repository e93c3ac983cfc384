// One run of the model, and the tools that it may call.
import type { Input } from "../../../schema/hooks/index.ts";
import type { MessageInput, Route } from "../../../schema/message.ts";
import type { Fact } from "../oracle/facts.ts";
import type { Claim } from "../oracle/locks.ts";
import type { Agent } from "./agent.ts";
import { takeUp } from "./announces.ts";
import type { Life } from "./host.ts";
import type { Outgoing } from "./platform.ts";
import { askAndSend, type Result, sayAgain } from "./sends.ts";

export class Round {
  readonly id: string;
  readonly life: Life;
  readonly sent: MessageInput[] = [];
  claim: Claim | undefined;
  ending: Input<"end-of-turn"> | undefined;
  /** What `round-start` would have said. A round that skips it says so with its other calls. */
  unreported: { origin?: Route; inbound?: string } = {};
  readonly #agent: Agent;

  constructor(agent: Agent, life: Life) {
    this.id = agent.newId("round");
    this.life = life;
    this.#agent = agent;
  }

  async send(
    to: Route,
    text: string,
    fields: Pick<Outgoing, "role" | "operation" | "edits"> = {},
  ): Promise<{ id: string; result: Result }> {
    const id = this.#agent.newId("send");
    const message = { id, to, text, round: this.id, ...this.unreported, ...fields };
    return { id, result: await askAndSend(this.#agent, this.life, message) };
  }

  /** A send that the service hears of only at the end of the turn. */
  sendUnasked(to: Route, { marker, text }: Fact): void {
    const agent = this.#agent;
    const message = { id: `own${marker}`, to, text };
    const { fate } = agent.platform.transmit(message, false);
    if (fate === "failed") agent.host.begin(sayAgain(agent, message));
    const state = fate === "pending" ? "unknown" : fate;
    this.sent.push({ ...message, sentAt: agent.world.clock.now, state } as MessageInput);
  }

  /** The user says "stop". The model does not notice, and carries on. */
  async cancel(): Promise<void> {
    const agent = this.#agent;
    agent.lock.cancel(this.id);
    const input = { session: agent.session, round: this.id };
    await agent.host.durably(async (life) => {
      takeUp(agent, (await life.call("cancel", input)).announces);
    });
  }
}
