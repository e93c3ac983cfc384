import { join } from "node:path";
import type { ClientOptions } from "../../client/index.ts";
import type { Service, ServiceOptions } from "../../local/types.ts";
import type { Registration } from "./registration.ts";

export type OwnServiceSettings = Pick<ServiceOptions, "port" | "judge" | "retentionDays">;

/**
 * The service inside the gateway, for a plugin with no `url`. It opens only when it is needed,
 * since commands such as `openclaw plugins inspect` load the plugin too.
 */
export class OwnService {
  readonly #registration: Registration;
  #opening: Promise<Service> | undefined;
  /** The last close. An open waits for it, since both may use one port. */
  #closing: Promise<unknown> = Promise.resolve();
  #lastFault: string | undefined;

  constructor(registration: Registration) {
    this.#registration = registration;
  }

  /** For a client, which is made before the folder's key is known. */
  readonly connection: Pick<ClientOptions, "url" | "key" | "fetch"> = {
    url: "http://replyonce.invalid",
    key: "filled-in-below",
    fetch: async (url, init) => {
      const service = await this.open();
      const headers = new Headers(init.headers);
      headers.set("authorization", `Bearer ${service.key}`);
      return service.fetch(url, { ...init, headers });
    },
  };

  /** After a failure the next call tries again, and the client decides by itself meanwhile. */
  open(): Promise<Service> {
    this.#opening ??= this.#closing
      .then(() => this.#start())
      .catch((error: Error) => {
        this.#opening = undefined;
        if (error.message !== this.#lastFault) {
          this.#registration.warn(`replyonce: its service did not start. ${error.message}`);
        }
        this.#lastFault = error.message;
        throw error;
      });
    return this.#opening;
  }

  /** A later call opens it again, as a fan-out's timer may after a reload. */
  async close(): Promise<void> {
    const opening = this.#opening;
    this.#opening = undefined;
    if (opening) this.#closing = opening.then((service) => service.close()).catch(() => {});
    await this.#closing;
  }

  async #start(): Promise<Service> {
    const { openService } = await import("../../local/index.ts");
    const { api, settings, warn } = this.#registration;
    return openService({
      data: join(api.runtime.state.resolveStateDir(process.env), "replyonce"),
      port: settings.port,
      judge: settings.judge,
      retentionDays: settings.retentionDays,
      log: (line, level) => level === "error" && warn(`replyonce: ${line}`),
    });
  }
}
