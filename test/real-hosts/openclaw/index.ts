import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { replyonce } from "../../support/command.ts";
import { startService } from "../../support/service.ts";
import type { Case } from "../cases.ts";
import type { Host, Outcome, RunningHost, Setup } from "../host.ts";
import { projectFolder } from "../install.ts";
import { ownCases } from "./cases.ts";
import { configFor } from "./config.ts";
import { installOpenClaw, openClawIn, VERSION } from "./gateway.ts";
import { freePort, until } from "./loopback.ts";
import { startModel } from "./model.ts";
import { plays } from "./plays.ts";
import { startTelegram } from "./telegram.ts";

const QUIET_MS = 4_000;
const TOPIC = 5;
const ENTRY = "plugins.entries.replyonce";
const ANNOUNCE_TURN = /run announce:\S+ ended/g;
// The second is all that the gateway logs of an announce that a plugin has claimed.
const ANNOUNCE_OVER = /run announce:\S+ ended|cancelled_by_message_sending_hook/g;
const RELOADED = /config hot reload applied/g;

/** OpenClaw's preview stands in the chat during a turn, and is then deleted. */
const isReply = (text: string) => !text.startsWith("<b>Working</b>");

/** The commands of docs/openclaw.md. */
async function addPlugin(run: (...args: string[]) => Promise<string>, { mode }: Setup) {
  if (mode === "without") return;
  const plugin = join(projectFolder, "dist", "openclaw");
  await run("plugins", "install", plugin, "--force", "--accept-capabilities");
  await run("config", "set", `${ENTRY}.hooks.allowConversationAccess`, "true");
  if (mode === "observe") await run("config", "set", `${ENTRY}.config.mode`, mode);
}

async function start(setup: Setup): Promise<RunningHost> {
  const [telegram, model] = await Promise.all([startTelegram(), startModel()]);
  const openclaw = openClawIn(setup.scratch, configFor(await freePort(), model.url, telegram.url));
  await addPlugin(openclaw.run, setup);
  const data = join(openclaw.stateFolder, "replyonce");
  if (existsSync(data)) throw new Error("A command opened the service, with no gateway running");
  const gateway = openclaw.startGateway();
  const announces = () => gateway.log().match(ANNOUNCE_OVER)?.length ?? 0;
  const announceTurns = () => gateway.log().match(ANNOUNCE_TURN)?.length ?? 0;
  const isQuiet = () =>
    Date.now() - Math.max(telegram.state.lastSendAt, model.state.lastCallAt) > QUIET_MS;
  const counted: { id: string; received: string[]; now(): string[] }[] = [];
  let lastChat = 7000;
  let outside: Awaited<ReturnType<typeof startService>> | undefined;

  async function stopService(): Promise<void> {
    await outside?.stop();
    outside = undefined;
  }

  async function counts(): Promise<Record<string, number>> {
    return JSON.parse((await replyonce(["stats", "--data", data, "--json"])).stdout).counts;
  }

  async function configure(changes: object): Promise<void> {
    if (setup.mode !== "with") return;
    const reloads = () => gateway.log().match(RELOADED)?.length ?? 0;
    const before = reloads();
    openclaw.configurePlugin(changes);
    await until("the new settings", () => reloads() > before);
  }

  // Each case has a chat of its own. The direct ones share one session, as they do by default.
  async function play({ id, stopsService }: Case): Promise<Outcome> {
    await until("the gateway", () => gateway.log() !== "" && telegram.state.polled, 300);
    // Only a service outside the gateway can stop by itself, so this case gives the plugin a `url`.
    if (stopsService) {
      outside = await startService();
      await configure({ url: outside.url, key: outside.keys.bearer });
    }
    const [chat, topic] = id.endsWith("in-topic") ? [-++lastChat, TOPIC] : [++lastChat];
    const now = () => telegram.textsIn(chat, topic);
    const before = {
      calls: model.state.calls,
      announces: announces(),
      announceTurns: announceTurns(),
    };
    await plays[id]({
      otherChat: ++lastChat,
      hasPlugin: setup.mode !== "without",
      follow: model.follow,
      say: (text) => telegram.say(chat, text, topic),
      received: (count, seconds) =>
        until(`message ${count}`, () => now().filter(isReply).length >= count, seconds),
      announced: () => until("the announce", () => announces() > before.announces),
      announceTurns: (count) =>
        until(`announce ${count}`, () => announceTurns() >= before.announceTurns + count),
      stopService,
      switchTo: (mode) => configure({ mode }),
    });
    const playedAt = Date.now();
    await until("quiet", () => isQuiet() && Date.now() - playedAt > QUIET_MS);
    await until("the preview to go", () => now().every(isReply));
    counted.push({ id, received: now(), now });
    return { received: now(), modelCalls: model.state.calls - before.calls };
  }

  async function stop(): Promise<void> {
    await gateway.stop();
    await Promise.all([telegram.stop(), model.stop(), stopService()]);
    const late = counted.find(({ received, now }) => !isDeepStrictEqual(received, now()));
    if (late) throw new Error(`A message came after "${late.id}" was counted: ${late.now()}`);
  }

  return { play, counts, stop };
}

export const openClaw: Host = {
  name: "openclaw",
  version: VERSION,
  runsOwnService: true,
  ownCases,
  install: installOpenClaw,
  start,
};
