// A group wakes its parent once. Announces are counted by id, as a host that drops repeats sees them.
import type { Announce } from "../../../schema/announce.ts";
import type { Exchange } from "../world/network.ts";
import type { Place, World } from "../world/world.ts";

export interface Group {
  name: string;
  runs: string[];
  /** Without it, each member's own call may wake the parent early, on the `guarded` branch. */
  canHold: boolean;
  /** Each event allows one further announce. The key names the event, and the value says why. */
  exceptions: Map<string, string>;
}

export function checkGroups(
  world: World,
  place: Required<Place>,
  groups: Group[],
  exchanges: Exchange[],
): void {
  for (const { name, runs, canHold, exceptions } of groups) {
    const announcesIn = (some: Exchange[]): Announce[] =>
      some
        .flatMap((exchange) => announcesOf(exchange, place.session))
        .filter(({ run, action }) => action === "announce" && runs.includes(run))
        .filter(({ branch }) => canHold || branch !== "guarded");
    const ids = new Set(announcesIn(exchanges).map(({ id }) => id));
    const reasons = [...new Set(exceptions.values())].sort().join("; ");
    if (ids.size <= 1) world.count("group", ids.size === 1 ? "announced once" : "never announced");
    else if (ids.size <= 1 + exceptions.size) world.count("group", `announced again: ${reasons}`);
    else {
      const detail = `${name} of ${runs} was announced as [${[...ids]}]. Exceptions: ${reasons || "none"}.`;
      world.fail("a group wakes its parent once", detail, place);
    }
  }
}

function announcesOf({ hook, answer }: Exchange, session: string): Announce[] {
  if (hook === "completion-announce") return [answer];
  if (hook === "outbox") return answer.announces.filter((one) => one.session === session);
  return ("announces" in answer && answer.announces) || [];
}
