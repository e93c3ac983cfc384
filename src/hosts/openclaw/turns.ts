import { randomUUID } from "node:crypto";
import type { Client, Decision, Input, Route } from "../../client/index.ts";
import { Recent } from "../../client/recent.ts";
import type { AgentContext } from "./api.ts";
import type { Children } from "./children.ts";
import { type Announced, announcedBy, type CompletionEvent, readCompletion } from "./completion.ts";
import { type FanOuts, GRACE_MS, HOLD_MS } from "./fan-outs.ts";
import { fingerprint, visibleText } from "./fingerprint.ts";
import type { CallQueue } from "./queue.ts";
import { routeOf } from "./routes.ts";
import { ShortList } from "./short-list.ts";
import type { Task } from "./tasks.ts";

const NEEDLESS = ["duplicate", "scratchpad"];
const LATEST = "latest";
/** For this long OpenClaw lists a finished subagent in its parent's prompt. */
const LISTED_MS = 30 * 60_000;

/** One model turn that answers a chat. */
export interface GatewayTurn {
  session: string;
  round: string;
  origin: Route;
  /** The completion that the turn is to tell, and what the service made of it. */
  announce?: Decision<"completion-announce"> & CompletionEvent & { run: string; runId: string };
  /**
   * Where that completion is one of several: whether others are still running. It is `unknown` if
   * the service could not be asked, or is only observing.
   */
  fanOut?: "waiting" | "complete" | "unknown";
  /** What it has asked of subagents. */
  tasks: Task[];
  /** The model's latest tool call. */
  lastCall?: { id?: string; isSendToChat: boolean };
  /** Fingerprints of texts that OpenClaw is about to send, and that the user does not need. */
  unwanted: string[];
  /** True while OpenClaw would treat the turn as failed unless a final reply still goes out. */
  owesFinal: boolean;
  startedAt: number;
  endedAt?: number;
}

type EndingFields = Pick<Input<"end-of-turn">, "text" | "interrupted" | "sendWasLast" | "policy">;

interface TurnTrackerOptions {
  client: Client;
  queue: CallQueue;
  children: Children;
  fanOuts: FanOuts;
}

/** Keeps a round in the service for each turn. */
export class TurnTracker {
  readonly #parts: TurnTrackerOptions;
  // A turn is kept past its end, because its final text is sent after that.
  readonly #turns = new Recent<GatewayTurn>();
  readonly #withheldRuns = new ShortList<{ session: string; run: string }>(LISTED_MS);

  constructor(parts: TurnTrackerOptions) {
    this.#parts = parts;
  }

  find({ sessionKey, runId }: AgentContext): GatewayTurn | undefined {
    return sessionKey && runId ? this.#turns.get(sessionKey, runId) : undefined;
  }

  latest(session: string): GatewayTurn | undefined {
    return this.#turns.get(session, LATEST);
  }

  /** Whether a turn is running, or may still be sending its final text. */
  isBusy(session: string): boolean {
    const turn = this.latest(session);
    if (!turn) return false;
    if (turn.endedAt !== undefined) return Date.now() - turn.endedAt < GRACE_MS / 2;
    // A turn that another plugin claims never ends, so an old one does not count.
    return Date.now() - turn.startedAt < HOLD_MS;
  }

  /** Undefined for a turn whose replies go to no chat: a subagent's, or the web interface's. */
  async start(prompt: string, context: AgentContext): Promise<GatewayTurn | undefined> {
    const { sessionKey: session, runId, channel, accountId, channelId } = context;
    const origin = routeOf({ channel, accountId, to: channelId });
    if (!session || !runId || !origin) return undefined;
    if (session.includes(":subagent:") || channel === "webchat") return undefined;

    const announced = announcedBy(runId);
    // OpenClaw retries an announce under the same run id.
    const round = runId.startsWith("announce:") ? `announce:${randomUUID()}` : runId;
    const state = { owesFinal: !announced, startedAt: Date.now() };
    const turn: GatewayTurn = { session, round, origin, tasks: [], unwanted: [], ...state };
    this.#turns.set(session, runId, turn, prompt.length);
    this.#turns.set(session, LATEST, turn, prompt.length);

    const { client, queue, children } = this.#parts;
    const completion = announced && readCompletion(prompt);
    const key = announced && completion && children.report(announced);
    await queue.run(session, async () => {
      const announces = key ? [key.run] : [];
      await client.roundStart({ session, round, origin, announces, takeover: true });
      if (!key) return;
      const call = { session, origin, canHold: false, ...key, ...completion };
      const decision = await client.completionAnnounce(call);
      turn.announce = { ...decision, ...completion, run: key.run, runId: announced.runId };
      turn.fanOut = this.#joinFanOut(turn, turn.announce, announced, key.run);
    });
    return turn;
  }

  /** Keeps the result if it is one of several, and returns the stage of its fan-out. */
  #joinFanOut(
    { session, origin }: GatewayTurn,
    announce: NonNullable<GatewayTurn["announce"]>,
    child: Announced,
    run: string,
  ): GatewayTurn["fanOut"] {
    const { children, fanOuts } = this.#parts;
    // This may be the last of a group. Ending its round as usual would make the service give up on
    // the siblings' results, which only the plugin can still send.
    const isUnjudged = announce.degraded || announce.observed;
    if (isUnjudged) return fanOuts.hasKept(session) ? "unknown" : undefined;
    const stage = fanOutOf(announce, run, children.mayBeGrouped(child));
    const group = children.groupOf(child);
    if (group && announce.branch === "completion") fanOuts.keepOnly(group, announce.runs);
    const text = visibleText(announce.findings);
    if (stage) fanOuts.wait(run, { session, origin: announce.origin ?? origin, group, text });
    return stage;
  }

  /** What to add to the turn's prompt. */
  guard({ session, announce }: GatewayTurn): string | undefined {
    const withheld = this.#withheldRuns.items().filter((one) => one.session === session);
    const notes = withheld.map(
      ({ run }) => `Run ${run} shows delivery=failed. Its result was withheld on purpose.`,
    );
    return [...notes, announce?.prompt ?? ""].join("\n").trim() || undefined;
  }

  /** Judges the model's last text, and notes which of the sends to come are repeats. */
  async finish(turn: GatewayTurn, text: string): Promise<void> {
    // A recap can be cancelled only if OpenClaw already has its final reply for the turn.
    const policy = turn.owesFinal ? undefined : ({ replyRule: "answer" } as const);
    const ending = await this.end(turn, { text, sendWasLast: turn.lastCall?.isSendToChat, policy });
    if (!ending) return;
    const repeats = ending.withheld.filter(({ reason }) => NEEDLESS.includes(reason));
    turn.unwanted.push(...repeats.map((repeat) => fingerprint(repeat.text)));
    if (isRightlySilent(turn, ending)) this.withholdFindings(turn);
  }

  /** Undefined where the turn had already ended, or its round is left open. */
  async end(
    turn: GatewayTurn,
    how: EndingFields = {},
  ): Promise<Decision<"end-of-turn"> | undefined> {
    if (turn.endedAt !== undefined) return undefined;
    turn.endedAt = Date.now();
    const { client, queue, fanOuts } = this.#parts;
    const { session, round, origin, announce, fanOut } = turn;
    if (fanOut && fanOut !== "unknown") this.withholdFindings(turn);
    if (announce && fanOut && fanOut !== "waiting") {
      fanOuts.settleSoon({ session, round, origin, runs: announce.runs });
      return undefined;
    }
    // In a direct chat OpenClaw drops an announce's final text. So in a fan-out, do not report that
    // text: it would settle a result that the user never got.
    const call = { session, round, ...how, text: fanOut ? "" : how.text };
    const ending = await queue.run(session, () => client.endOfTurn(call));
    // OpenClaw does not run the model again after a silence, whatever a plugin asks.
    const closing =
      ending.action === "nudge"
        ? await queue.run(session, () => client.endOfTurn({ session, round, attempt: 2 }))
        : ending;
    fanOuts.takeOver(session, closing);
    return ending;
  }

  withholdFindings({ session, announce, unwanted }: GatewayTurn): void {
    if (!announce?.findings) return;
    const print = fingerprint(announce.findings);
    if (unwanted.includes(print)) return;
    unwanted.push(print);
    this.#withheldRuns.add({ session, run: announce.runId });
  }
}

/**
 * Whether an announce is part of a fan-out, and at which stage. `guarded` alone does not show that,
 * since a result that the parent may keep to itself is also `guarded`.
 */
function fanOutOf(
  { action, branch, runs }: Decision<"completion-announce">,
  run: string,
  mayBeGrouped: boolean,
): GatewayTurn["fanOut"] {
  if (action !== "announce") return undefined;
  if (runs.some((other) => other !== run)) return "complete";
  return mayBeGrouped && branch === "guarded" ? "waiting" : undefined;
}

/**
 * Whether the service itself has accepted the parent's silence. A decision that was made in an
 * outage or in observe mode does not count.
 */
function isRightlySilent({ announce }: GatewayTurn, ending: Decision<"end-of-turn">): boolean {
  const wasJudged = announce?.action === "announce" && !announce.degraded && !announce.observed;
  return wasJudged && announce.status === "ok" && ending.action === "silent" && !ending.degraded;
}
