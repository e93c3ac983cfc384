import type { Route } from "../../client/index.ts";
import { Recent } from "../../client/recent.ts";
import type { PluginApi } from "./api.ts";
import { type Address, routeOf } from "./routes.ts";

/** Sends a text by one of OpenClaw's channels, to an address that OpenClaw itself has used. */
export class Chats {
  readonly #api: PluginApi;
  // A route is in lower case and has lost its prefixes, so no address can be made from it.
  readonly #addresses = new Recent<Address>();

  constructor(api: PluginApi) {
    this.#api = api;
  }

  remember(address: Address): Route | undefined {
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
