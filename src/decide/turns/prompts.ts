// What the service tells a model about its `<message>` blocks.
import type { Route } from "../../../schema/message.ts";
import type { Policy } from "../../../schema/policy.ts";
import { sameRoute } from "../../../schema/routes.ts";
import { NAMES_LISTED, named } from "../quoting.ts";

type Destinations = Record<string, Route | undefined>;

function namesOf(destinations: Destinations): string[] {
  return Object.keys(destinations).filter((name) => destinations[name]);
}

function choices(destinations: Destinations): string {
  const names = namesOf(destinations).map((name) => JSON.stringify(name));
  return names.length > 0 ? `The names that exist: ${names.join(", ")}.` : "No names exist.";
}

export function wrapNudge(destinations: Destinations, origin: Route, policy: Policy): string {
  const isOrigin = (route?: Route): boolean => route !== undefined && sameRoute(route, origin);
  const home = namesOf(destinations).find((name) => isOrigin(destinations[name])) ?? "name";
  return [
    "Your last text has not been sent, because it was in no message block.",
    `If it is meant for the user, write it again as <message to=${JSON.stringify(home)}>…</message>.`,
    choices(destinations),
    `If it is not, answer with only ${policy.silentTokens[0]}.`,
  ].join(" ");
}

export function unknownDestinationNotice(
  unknownNames: string[],
  destinations: Destinations,
): string {
  const names = [...new Set(unknownNames)].slice(0, NAMES_LISTED).map(named).join(", ");
  return `Your message to ${names} was not sent: there is no such destination. ${choices(destinations)}`;
}
