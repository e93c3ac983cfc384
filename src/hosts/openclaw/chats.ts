import type { Route } from "../../client/index.ts";
import { Recent } from "../../client/recent.ts";
import type { PluginApi } from "./api.ts";
import { type ChannelAddress, routeOf } from "./routes.ts";

/** Sends a text by one of OpenClaw's channels, to an address that OpenClaw itself has used. */
export class Chats {
  readonly #api: PluginApi;
  // The address of each route. A route is lower-cased and stripped of prefixes, so it cannot be
  // turned back into one.
  readonly #addresses = new Recent<ChannelAddress>();

  constructor(api: PluginApi) {
    this.#api = api;
  }

  remember(address: ChannelAddress): Route | undefined {
    const route = routeOf(address);
    if (route) this.#addresses.set(route.channelType, keyOf(route), address);
    return route;
  }

  /** Throws where the text may not have arrived. */
  async send(route: Route, text: string): Promise<void> {
    const { channel = "", ...address } = this.#addresses.get(route.channelType, keyOf(route)) ?? {};
    if (!address.to) throw new Error("This chat has not been seen since the gateway started.");
    const { runtime } = this.#api;
    const adapter = await runtime.channel.outbound.loadAdapter(channel);
    if (!adapter?.sendText) throw new Error(`The channel ${channel} cannot send a text.`);
    await adapter.sendText({ ...address, cfg: runtime.config.current(), text });
  }
}

function keyOf({ platformId, threadId }: Route): string {
  return JSON.stringify([platformId, threadId]);
}
