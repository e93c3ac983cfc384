import type { Route } from "../../client/index.ts";
import { Recent } from "../../client/recent.ts";
import type { AgentContext } from "./api.ts";
import type { Registration } from "./registration.ts";
import { type ChannelAddress, routeOf } from "./routes.ts";

/** Sends a text by one of OpenClaw's channels, to an address that OpenClaw itself has used. */
export class Chats {
  readonly #registration: Registration;
  // The address of each route. A route is lower-cased and stripped of prefixes, so it cannot be
  // turned back into one.
  readonly #addresses = new Recent<ChannelAddress>();

  constructor(registration: Registration) {
    this.#registration = registration;
  }

  remember(address: ChannelAddress): Route | undefined {
    const route = routeOf(address);
    if (route) this.#addresses.set(route.channelType, keyOf(route), address);
    return route;
  }

  /**
   * Remembers a turn's own chat, unless a send or a spawn has given its address. After a restart,
   * a turn that stays silent may be all that is seen of a chat.
   */
  rememberTurn({ channel, accountId, channelId: to }: AgentContext): void {
    const route = routeOf({ channel, accountId, to });
    if (!route || this.#addresses.get(route.channelType, keyOf(route))) return;
    this.remember({ channel, accountId, to });
  }

  /** Throws where the text may not have arrived. */
  async send(route: Route, text: string): Promise<void> {
    const { channel = "", ...address } = this.#addresses.get(route.channelType, keyOf(route)) ?? {};
    if (!address.to) throw new Error("This chat has not been seen since the gateway started.");
    const { runtime } = this.#registration.api;
    const adapter = await runtime.channel.outbound.loadAdapter(channel);
    if (!adapter?.sendText) throw new Error(`The channel ${channel} cannot send a text.`);
    await adapter.sendText({ ...address, cfg: runtime.config.current(), text });
  }
}

function keyOf({ platformId, threadId }: Route): string {
  return JSON.stringify([platformId, threadId]);
}
