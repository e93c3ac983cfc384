import type { Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { Id } from "../types.ts";
import type { ClientRound } from "./round.ts";

/** The origin of a run whose chat is unknown. Its result is announced, but never sent as a fallback. */
export const NO_CHAT: Route = { channelType: "agent", platformId: "unknown" };

/** The rounds that this client has opened and not yet closed, by session. */
export class OpenRounds {
  readonly #bySession = new Map<string, Set<ClientRound>>();

  add(round: ClientRound): void {
    this.#bySession.set(round.session, new Set(this.#in(round.session)).add(round));
  }

  delete(round: ClientRound): void {
    const rounds = this.#bySession.get(round.session);
    rounds?.delete(round);
    if (rounds?.size === 0) this.#bySession.delete(round.session);
  }

  /** Stops the round that a `cancel` names, without waiting for the service to say so. */
  cancel({ session, round }: Input<"cancel">): void {
    for (const one of this.#in(session)) if (one.id === round?.toString()) one.stop("cancelled");
  }

  displaceBy(successor: ClientRound): void {
    for (const one of this.#in(successor.session)) {
      if (one !== successor && one.phase === "running" && one.lease.isHeld) one.stop("displaced");
    }
  }

  /**
   * Gives a spawn that names no chat that of its session's running turns, and never picks between
   * two. The service would give it the origin of the round that holds the lock, which is another
   * chat's where the spawning turn went ahead without it.
   */
  withOrigin(spawn: Input<"spawn">): Input<"spawn"> {
    // A retry takes the origin of the run that it replaces.
    if (spawn.origin || spawn.replaces) return spawn;
    const running = this.#in(spawn.session).filter(({ phase }) => phase === "running");
    const [origin, ...others] = running.map((round) => round.origin ?? NO_CHAT);
    if (!origin) return spawn;
    const isShared = others.every((other) => sameRoute(other, origin));
    return { ...spawn, origin: isShared ? origin : NO_CHAT };
  }

  #in(session: Id): ClientRound[] {
    return [...(this.#bySession.get(String(session)) ?? [])];
  }
}
