import { afterAll, afterEach, beforeAll, onTestFinished, vi } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { startService } from "../support/service.ts";
import { startProxy } from "./proxy.ts";

export const origin = { channelType: "telegram", platformId: "7001" };
export const team = { channelType: "slack", platformId: "C42" };
export const ANSWER = "The backup finished at 03:10 and all 42 tables were copied.";

/** Three paragraphs, each of which is one part under `IN_PARTS`. */
export const PARTS = [
  "First, the weather: it is sunny in Lisbon, at 21 degrees.",
  "Second, the train leaves Oriente at 09:39 from platform 6.",
  "Third, the hotel holds your room until eight this evening.",
];
export const LONG_ANSWER = PARTS.join("\n\n");
export const IN_PARTS = { policy: { maxLength: 70 } };

/** Moves the clock past the breaker's pause. */
export function passPause() {
  vi.setSystemTime(Date.now() + 11_000);
}

/** Starts the real service for a test file. The result gives each test a host of its own. */
export function useService() {
  let service = null;
  beforeAll(async () => {
    service = await startService();
  });
  afterAll(() => service?.stop());
  afterEach(() => vi.useRealTimers());

  return async (overrides = {}) => {
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
    const proxy = await startProxy(service.url);
    onTestFinished(proxy.stop);
    const session = crypto.randomUUID();
    const warnings = [];
    const received = [];
    const direct = { url: service.url, key: service.keys.bearer, timeoutMs: 20_000 };
    const onWarning = (warning) => warnings.push(warning);
    const options = { ...direct, url: proxy.url, retries: 0, onWarning, ...overrides };
    const client = createClient(options);
    const operator = createClient(direct);
    const send = async (message) => void received.push(message);
    return {
      service,
      proxy,
      session,
      options,
      client,
      operator,
      warnings,
      received,
      send,
      texts: () => received.map((message) => message.text),
      rows: async () => (await operator.read.messages({ session })).messages,
      attention: async () =>
        (await operator.read.attention({ limit: 100 })).items.filter(
          (one) => one.session === session,
        ),
      open: (more) => client.openRound({ session, origin, send, ...more }),
      drain: (more) => client.drainOutbox({ session, send, ...more }),
      round: (runModel, more) => client.runRound({ session, origin, send, runModel, ...more }),
    };
  };
}
