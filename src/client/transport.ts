import { limits } from "../../schema/constants.ts";
import type { Answer, Hook, Input } from "../../schema/hooks/index.ts";
import { type Credentials, createCredentials } from "./credentials.ts";
import { expectReplyonceError, isRefusal, ReplyonceError } from "./error.ts";
import { readResponse } from "./response.ts";
import type { ClientOptions } from "./types.ts";

const FIRST_BACKOFF_MS = 100;

/** A wrong URL can answer 200 too. Taking its `{}` for "no deliveries" would lose the reply. */
const EXPECTED_FIELD: Record<Hook, string> = {
  "round-start": "snapshotSeq",
  messages: "action",
  "end-of-turn": "deliveries",
  spawn: "snapshotSeq",
  "completion-announce": "action",
  receipts: "announces",
  outbox: "deliveries",
  release: "delivery",
  cancel: "announces",
  dismiss: "dismissed",
};

interface HttpCall {
  method: "GET" | "POST" | "DELETE";
  path: string;
  body?: string;
  expected: string;
}

/** Authenticated calls, with a deadline and retries. Every failure is a `ReplyonceError`. */
export class Transport {
  readonly #url: string;
  readonly #credentials: Credentials;
  readonly #timeoutMs: number;
  readonly #retries: number;
  readonly #fetch: NonNullable<ClientOptions["fetch"]>;

  constructor({ url, key, timeoutMs = 5_000, retries = 2, fetch: custom }: ClientOptions) {
    if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol)) {
      throw new TypeError("replyonce: the url must start with http:// or https://");
    }
    if (!(timeoutMs > 0 && timeoutMs < 2 ** 30)) {
      throw new TypeError("replyonce: timeoutMs must be a positive number of milliseconds");
    }
    this.#url = new URL(url).href.replace(/(\/v1)?\/?$/, "");
    this.#credentials = createCredentials(key);
    this.#timeoutMs = Number(timeoutMs);
    this.#retries = retries;
    // Workers refuse a `fetch` that is called as another object's method.
    this.#fetch = (target, init) => (custom ?? fetch)(target, init);
  }

  /** When a call that starts now must be over. Time that it asks the service to wait is extra. */
  deadline(input: object = {}): number {
    const asked = "waitSeconds" in input ? Number(input.waitSeconds) : 0;
    const waitSeconds = asked > 0 ? Math.min(asked, limits.waitSeconds) : 0;
    return Date.now() + this.#timeoutMs + waitSeconds * 1000;
  }

  async post<H extends Hook>(hook: H, input: Input<H>, deadline?: number): Promise<Answer<H>> {
    const call = { path: `/v1/${hook}`, body: toJson(input), expected: EXPECTED_FIELD[hook] };
    return this.request({ method: "POST", ...call }, deadline ?? this.deadline(input));
  }

  async request<T>(call: HttpCall, deadline: number = this.deadline()): Promise<T> {
    for (let retry = 0; ; retry++) {
      try {
        return (await this.#try(call, deadline)) as T;
      } catch (thrown) {
        const error = expectReplyonceError(thrown);
        const pause = Math.max((error.retryAfterSeconds ?? 0) * 1000, backoff(retry));
        const canRetry = retry < this.#retries && Date.now() + pause < deadline;
        const isKeyFault = error.code === "unauthorized" || error.code === "forbidden";
        if (!canRetry || isRefusal(error) || isKeyFault) throw error;
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }

  async #try({ method, path, body, expected }: HttpCall, deadline: number): Promise<object> {
    // The timer of `AbortSignal.timeout` would outlive the answer, and pile up under load.
    const timeout = new AbortController();
    const { signal } = timeout;
    const timer = setTimeout(() => timeout.abort(), Math.max(0, Math.ceil(deadline - Date.now())));
    let response: Response;
    let text: string;
    try {
      const credentials = await this.#credentials(`${method} ${path}`, body ?? "");
      const headers = { "content-type": "application/json", ...credentials };
      // Following a redirect would hand users' text to a server that nobody chose.
      const init: RequestInit = { method, headers, body, signal, redirect: "manual" };
      response = await this.#fetch(this.#url + path, init);
      text = await response.text();
    } catch (cause) {
      if (signal.aborted) throw new ReplyonceError("timeout", `${this.#url} took too long.`);
      throw new ReplyonceError("unreachable", `${this.#url} cannot be reached.`, { cause });
    } finally {
      clearTimeout(timer);
    }
    return readResponse(response, text, expected);
  }
}

/** SQLite drivers hand out ids as bigints, which JSON has no form for. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, field) => (typeof field === "bigint" ? String(field) : field));
}

/** With jitter, so that hosts that failed together do not return together. */
function backoff(retry: number): number {
  return FIRST_BACKOFF_MS * 2 ** retry * (0.5 + Math.random() / 2);
}
