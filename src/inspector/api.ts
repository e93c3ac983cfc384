import type { Answer, Input } from "../../schema/hooks/index.ts";
import { createReads, type Reads } from "../client/reads.ts";
import { Transport } from "../client/transport.ts";

export interface Api extends Reads {
  release(input: Input<"release">): Promise<Answer<"release">>;
  dismiss(input: Input<"dismiss">): Promise<Answer<"dismiss">>;
}

/** Calls the service that served this page, under whatever path a proxy has put it. */
export function connect(key: string, onRefused?: () => void): Api {
  const transport = new Transport({
    url: new URL(".", location.href).href,
    key,
    timeoutMs: 20_000,
    retries: 0,
    async fetch(url, init) {
      // Users' messages must not stay behind in the browser's cache.
      const response = await fetch(url, { ...init, cache: "no-store" });
      if (response.status === 401) onRefused?.();
      return response;
    },
  });
  return {
    ...createReads(transport),
    release: (input) => transport.post("release", input),
    dismiss: (input) => transport.post("dismiss", input),
  };
}
