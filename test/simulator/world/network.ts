// The way from a host to the real routes and back, and what goes wrong on it.

import { cancel } from "../../../functions/cancel.ts";
import { completionAnnounce } from "../../../functions/completion-announce.ts";
import { dismiss } from "../../../functions/dismiss.ts";
import { endOfTurn } from "../../../functions/end-of-turn.ts";
import { erase } from "../../../functions/erase.ts";
import { messages } from "../../../functions/messages.ts";
import { outbox } from "../../../functions/outbox.ts";
import { receipts } from "../../../functions/receipts.ts";
import { release } from "../../../functions/release.ts";
import { roundStart } from "../../../functions/round-start.ts";
import { spawn } from "../../../functions/spawn.ts";
import type { CallOutcome, Operation, Operations } from "../../../schema/call.ts";
import type { Env } from "../../../schema/caller.ts";
import { defaultPolicy } from "../../../schema/constants.ts";
import type { Hook, Input } from "../../../schema/hooks/index.ts";
import { Refused } from "../../../schema/problem.ts";
import { variables } from "./database.ts";
import type { Objects } from "./objects.ts";
import type { Place, World } from "./world.ts";

const routes = {
  "round-start": roundStart,
  messages,
  "end-of-turn": endOfTurn,
  spawn,
  "completion-announce": completionAnnounce,
  receipts,
  outbox,
  release,
  cancel,
  dismiss,
  erase,
};

export type InputOf<O extends Operation> = O extends Hook ? Input<O> : { session: string };

export interface Sent<O extends Operation = Operation> {
  place: Place;
  hook: O;
  input: InputOf<O>;
}

export type Exchange = {
  [O in Operation]: Sent<O> & { answer: Operations[O]["answer"] };
}[Operation];

/** How long a host waits for an answer, on top of any wait that it asked for. */
const PATIENCE = 2_000;

export class Network {
  /** The copies of calls that may yet take effect, whether or not anyone still waits for them. */
  readonly underWay = new Set<Sent>();
  readonly #world: World;
  readonly #env: Env;
  readonly #witness: (exchange: Exchange) => void;

  constructor(world: World, objects: Objects, witness: (exchange: Exchange) => void) {
    this.#world = world;
    this.#env = { ...variables, SESSIONS: { getByName: () => objects } };
    this.#witness = witness;
  }

  /** One try. It gives nothing where no answer came in time. */
  send<O extends Operation>(sent: Sent<O>): Promise<CallOutcome<O> | undefined> {
    const world = this.#world;
    const { place, input } = sent;
    world.note(place, `${sent.hook} ${brief(input)}`);
    return new Promise((resolve) => {
      const wait = "waitSeconds" in input ? Number(input.waitSeconds) * 1000 : 0;
      const stopWaiting = world.clock.after(PATIENCE + wait, () => resolve(undefined));
      const answer = async (outcome: CallOutcome<O>): Promise<void> => {
        if (world.strikes("answer dropped", place)) return;
        await world.pause(1, 20);
        stopWaiting();
        resolve(outcome);
      };
      if (world.strikes("call dropped", place)) return;
      const delay = world.strikes("call overtaken", place) ? 8_000 : 20;
      world.start(this.#carry(sent, delay).then(answer));
      if (world.strikes("call repeated", place)) {
        world.start(this.#carry(sent, world.random.pick([20, 8_000])));
      }
    });
  }

  async #carry<O extends Operation>(sent: Sent<O>, longestDelay: number): Promise<CallOutcome<O>> {
    const copy = { ...sent };
    this.underWay.add(copy);
    await this.#world.pause(1, longestDelay);
    const outcome = await this.#serve(sent);
    this.underWay.delete(copy);
    const shown = "answer" in outcome ? brief(outcome.answer) : outcome.refusal.code;
    this.#world.note(sent.place, `  answer to ${nameOf(sent)}: ${shown}`);
    if ("answer" in outcome) this.#witness({ ...sent, ...outcome } as Exchange);
    return outcome;
  }

  async #serve<O extends Operation>({ place, hook, input }: Sent<O>): Promise<CallOutcome<O>> {
    this.#world.count("total", "calls");
    const route = routes[hook];
    const json = JSON.stringify(input);
    const valid = (route.body ?? route.query)?.parse(JSON.parse(json));
    const caller = {
      env: this.#env,
      tenant: place.tenant,
      policy: defaultPolicy,
      size: json.length,
    };
    try {
      const answer = await route.handle(caller, { body: valid, query: valid });
      return { answer: route.answer.parse(answer) } as CallOutcome<O>;
    } catch (error) {
      if (error instanceof Refused) return { refusal: error.refusal };
      throw error;
    }
  }
}

/** Long, and the same every time. */
const UNTRACED = new Set(["destinations", "policy", "prompt", "nudge", "notice"]);

function brief(body: object): string {
  return JSON.stringify(body, (field, value) => (UNTRACED.has(field) ? undefined : value));
}

/** A call's hook and its key. */
export function nameOf({ hook, input }: Sent): string {
  const { id, run, completion, round, attempt } = input as Record<string, unknown>;
  return [hook, id ?? run ?? round, completion ?? attempt].filter(Boolean).join(" ");
}
