import { AsyncResource } from "node:async_hooks";
import type { Client } from "../../client/index.ts";
import type { PluginApi } from "./api.ts";
import { OwnService } from "./own-service.ts";
import { connect, type PluginSettings } from "./settings.ts";

/** What a change of settings replaces. The plugin's turns, children and kept results outlast it. */
export class Registration {
  api: PluginApi;
  settings: PluginSettings;
  // The plugin's parts hold on to these two, so a change of settings refills them in place.
  readonly client = {} as Client;
  /** For results that were kept back. They are owed even after a switch to observe mode. */
  readonly enforcing = {} as Client;
  readonly ownService = new OwnService(this);
  /** The asynchronous context of the latest change of settings. */
  #context: AsyncResource | undefined;

  constructor(api: PluginApi, settings: PluginSettings) {
    this.api = api;
    this.settings = settings;
    this.#connect();
  }

  update(api: PluginApi, settings: PluginSettings): void {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.api = api;
    this.settings = settings;
    this.#context = new AsyncResource("replyonce");
    // Its next call opens it with the new settings.
    void this.ownService.close();
    this.#connect();
  }

  /**
   * Wraps a task that is to run later. OpenClaw finds its channels through the asynchronous context,
   * and a change of settings retires the one that the task was made in. It could not send from there.
   */
  readonly outlasting = <T>(task: () => T): (() => T) => {
    const before = this.#context;
    return () =>
      this.#context && this.#context !== before ? this.#context.runInAsyncScope(task) : task();
  };

  readonly warn = (message: string): void => this.api.logger.warn(message);

  #connect(): void {
    const { settings, warn } = this;
    const client = connect(settings, this.ownService, warn);
    Object.assign(this.client, client);
    // One client where it will do, since each has its own backlog of an outage.
    const isEnforcing = client.mode === "enforce";
    const enforcing = isEnforcing
      ? client
      : connect({ ...settings, mode: "enforce" }, this.ownService, warn);
    Object.assign(this.enforcing, enforcing);
  }
}
