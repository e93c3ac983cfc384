import type { Client, Decision, Input } from "../../client/index.ts";
import { Recent } from "../../client/recent.ts";
import type { AgentContext, Spawned, SubagentEnded } from "./api.ts";
import type { Announced } from "./completion.ts";
import type { CallQueue } from "./queue.ts";
import { routeOf } from "./routes.ts";
import { deadlineOf } from "./tasks.ts";
import type { GatewayTurn } from "./turns.ts";

/**
 * `Recent` files its keys under a scope. OpenClaw's session keys and run ids are unique across a
 * gateway, so one scope for each kind is enough.
 */
const [BY_SESSION_KEY, BY_RUN] = ["session key", "run"];

interface Child {
  /** The session of the user's turn, also for a subagent's subagent. */
  session: string;
  run: string;
  isNested: boolean;
  group?: string;
}

type CompletionKey = Pick<Input<"completion-announce">, "completion" | "endedAt"> & { run: string };

/** Tells the service when each subagent starts and ends. */
export class Children {
  readonly #client: Client;
  readonly #queue: CallQueue;
  readonly #children = new Recent<Child>();
  /** The runs of which the service has had a completion. */
  readonly #reported = new Recent<true>();
  readonly #endTimes = new Recent<string>();

  constructor(client: Client, queue: CallQueue) {
    this.#client = client;
    this.#queue = queue;
  }

  /**
   * Reports a spawn. The runs of one turn form a group, except those whose results the parent may
   * keep to itself.
   */
  async spawned(
    turn: GatewayTurn,
    event: Spawned,
    finalAnswerWillBeFromParent: boolean,
  ): Promise<void> {
    // If the session's latest turn is over, a heartbeat, a job or a command has spawned this run.
    const isOfTurn = turn.endedAt === undefined;
    // If several calls share this label, use all of their tasks. That can only make a reply less
    // likely to count as telling the result.
    const tasks = turn.tasks.filter(({ label }) => isOfTurn && label === (event.label ?? ""));
    const isGrouped =
      isOfTurn && !finalAnswerWillBeFromParent && tasks.every((task) => task.isAnnounced);
    await this.#spawn(event, turn.session, {
      origin: routeOf(event.requester ?? {}),
      task: tasks.map(({ text }) => text).join("\n"),
      finalAnswerWillBeFromParent,
      group: isGrouped ? turn.round : undefined,
      deadlineSeconds: isGrouped ? deadlineOf(tasks) : undefined,
    });
  }

  /** Does nothing unless `requester` is the session key of a subagent that is known here. */
  async spawnedBySubagent(requester: string, event: Spawned): Promise<void> {
    const parent = this.#children.get(BY_SESSION_KEY, requester);
    if (parent) await this.#spawn(event, parent.session, { parent: parent.run });
  }

  /**
   * Notes when a subagent's own turn ended, which is before OpenClaw announces it. The hook meant
   * for this, `subagent_progress`, did not report the end of any run on a real gateway.
   */
  async turnEnded({ sessionKey = "", runId }: AgentContext, success = true): Promise<void> {
    const child = this.#children.get(BY_SESSION_KEY, sessionKey);
    if (!child || !runId) return;
    this.#endTimes.set(BY_RUN, runId, new Date().toISOString());
    if (!child.isNested) return;
    // OpenClaw hands this result to the parent subagent by itself, so the answer is not needed.
    const { session } = child;
    const key = this.report({ runId, childSessionKey: sessionKey });
    const call = { session, ...key, status: success ? "ok" : "error" } as const;
    await this.#queue.run(session, () => this.#client.completionAnnounce(call));
  }

  /**
   * Returns the key under which to report a completion. OpenClaw gives a subagent a new run id when
   * it yields or is steered, so the first id is the run and a later one is the `completion`.
   */
  report({ runId, childSessionKey }: Announced): CompletionKey {
    const child = this.#children.get(BY_SESSION_KEY, childSessionKey);
    const run = child?.run ?? runId;
    this.#reported.set(BY_RUN, run, true);
    const endedAt = this.#endTimes.get(BY_RUN, runId);
    return { run, completion: run === runId ? undefined : runId, endedAt };
  }

  /** A child from before a restart is not known here, but the service may have it in a group. */
  mayBeGrouped({ childSessionKey }: Announced): boolean {
    const child = this.#children.get(BY_SESSION_KEY, childSessionKey);
    return !child || child.group !== undefined;
  }

  groupOf({ childSessionKey }: Announced): string | undefined {
    return this.#children.get(BY_SESSION_KEY, childSessionKey)?.group;
  }

  /**
   * Cancels a run that ended with no announce seen, so that its group does not wait for it. It was
   * killed, or OpenClaw passed its result on in a way that fires no hook.
   */
  async ended(
    event: SubagentEnded,
  ): Promise<({ session: string } & Decision<"cancel">) | undefined> {
    const child = this.#children.get(BY_SESSION_KEY, event.targetSessionKey);
    if (!child || this.#reported.get(BY_RUN, child.run)) return undefined;
    const { session, run } = child;
    const cancel = () => this.#client.cancel({ session, runs: [run] });
    return { session, ...(await this.#queue.run(session, cancel)) };
  }

  async #spawn(
    { runId: run, childSessionKey, label }: Spawned,
    session: string,
    fields: Omit<Input<"spawn">, "session" | "run">,
  ): Promise<void> {
    const [isNested, group] = [Boolean(fields.parent), fields.group?.toString()];
    const child = { session, run, isNested, group };
    this.#children.set(BY_SESSION_KEY, childSessionKey, child);
    const call = { session, run, label: label || undefined, ...fields };
    await this.#queue.run(session, () => this.#client.spawn(call));
  }
}
