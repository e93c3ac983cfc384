// One tenant's agent host: a process that makes calls until they are answered, and gets killed.
import type { Operation, Operations } from "../../../schema/call.ts";
import type { PolicyChoices } from "../../../schema/policy.ts";
import type { Users } from "../oracle/users.ts";
import { forever } from "../world/clock.ts";
import { type InputOf, type Network, nameOf, type Sent } from "../world/network.ts";
import type { World } from "../world/world.ts";

export interface Surroundings {
  world: World;
  network: Network;
  users: Users;
}

const WORTH_REPEATING = ["storage-unavailable", "round-in-progress"];

export class Host {
  readonly world: World;
  readonly network: Network;
  readonly users: Users;
  readonly tenant: string;
  readonly policy: PolicyChoices;
  /** It goes by `inboundState`. A host that was written before that goes by `alreadyAnswered`. */
  readonly readsInboundState: boolean;
  life: Life;
  /** How many results may be on hold for as long as a hold can last. */
  longHolds = 0;
  /** How many jobs are unfinished. */
  jobs = 0;

  constructor({ world, network, users }: Surroundings, tenant: string) {
    this.world = world;
    this.network = network;
    this.users = users;
    this.tenant = tenant;
    this.policy = {
      replyRule: world.random.pick(["answer", "answer", "any-reply", "never"]),
      bareText: world.random.pick(["deliver", "deliver", "nudge"]),
      evidence: world.random.pick(["recorded", "recorded", "recorded", "delivered"]),
      sender: world.random.pick(["adapter", "adapter", "adapter", "host"]),
      fallback: world.random.pick(["findings", "findings", "findings", "ask", "ask", "off"]),
    };
    this.readsInboundState = world.random.chance(0.7);
    this.life = new Life(this);
  }

  /** Runs a job beside the others. The host has work to do until it ends. */
  begin(job: Promise<unknown>): void {
    this.jobs += 1;
    this.world.start(job.then(() => this.jobs--));
  }

  /** Its calls that may yet take effect: those on their way, and those that it is going to repeat. */
  get unsettledCalls(): Sent[] {
    const underWay = [...this.network.underWay].filter(({ place }) => place.tenant === this.tenant);
    return [...underWay, ...this.life.unanswered];
  }

  /** Work that is on the host's disk: after a kill it begins again from the top. */
  async durably<T>(job: (life: Life) => Promise<T>): Promise<T> {
    for (;;) {
      const { life } = this;
      const done = await Promise.race([job(life).then((value) => ({ value })), life.death]);
      if (done) return done.value;
      await this.world.pause(100, 3_000);
    }
  }

  /** Work that is only in memory, and dies with the process. */
  fleetingly(job: (life: Life) => Promise<unknown>): Promise<unknown> {
    const { life } = this;
    return Promise.race([job(life), life.death]);
  }
}

/** The process, from a start to a kill. Once it is dead, nothing that it waits for returns. */
export class Life {
  readonly death: Promise<void>;
  /** The ids of the announces that it has taken up. */
  readonly seen = new Set<string>();
  readonly unanswered = new Set<Sent>();
  readonly #host: Host;
  #die = (): void => {};

  constructor(host: Host) {
    this.#host = host;
    this.death = new Promise((resolve) => {
      this.#die = resolve;
    });
  }

  /** Any wait may be its last. */
  async wait<T>(promise: Promise<T>): Promise<T> {
    const host = this.#host;
    if (host.life === this && host.world.strikes("host killed", host)) {
      host.life = new Life(host);
      this.#die();
    }
    const value = await promise;
    return host.life === this ? value : forever();
  }

  pause(low: number, high: number): Promise<void> {
    return this.wait(this.#host.world.pause(low, high));
  }

  async call<O extends Operation>(hook: O, input: InputOf<O>): Promise<Operations[O]["answer"]> {
    return (await this.callUnless(undefined, hook, input)) as Operations[O]["answer"];
  }

  /** Gives undefined for the one refusal that a sound call may get. */
  async callUnless<O extends Operation>(
    refusal: string | undefined,
    hook: O,
    input: InputOf<O>,
  ): Promise<Operations[O]["answer"] | undefined> {
    const { world, network, tenant } = this.#host;
    const sent = { place: { tenant, session: input.session as string | undefined }, hook, input };
    this.unanswered.add(sent);
    for (let tries = 1; ; tries++) {
      const outcome = await this.wait(network.send(sent));
      if (outcome && ("answer" in outcome || outcome.refusal.code === refusal)) {
        this.unanswered.delete(sent);
        return "answer" in outcome ? outcome.answer : undefined;
      }
      if (outcome && !WORTH_REPEATING.includes(outcome.refusal.code)) {
        const detail = `${nameOf(sent)} got ${outcome.refusal.code}: ${outcome.refusal.detail}`;
        world.fail("no sound call is refused", detail, sent.place);
      }
      await this.pause(50, 500 * 2 ** Math.min(tries, 4));
    }
  }
}
