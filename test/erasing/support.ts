import { existsSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { crons } from "../../schema/jobs.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { openService } from "../../src/local/index.ts";
import { callsTo, scratchFolder } from "../support/service.ts";
import { serviceForTest } from "../support/suite.ts";

export const DAY = 86_400_000;
export const PERIOD = 30 * DAY;

/** A time that is after all earlier calls, and before all later ones. */
export async function moment() {
  await sleep(10);
  const now = Date.now();
  await sleep(10);
  return now;
}

/** Whether any byte of the database or its log, in use or not, spells this. */
export function isOnDisk({ data }, marker) {
  const files = ["", "-wal"].map((suffix) => databaseFile(data) + suffix).filter(existsSync);
  return files.some((file) => readFileSync(file).includes(marker));
}

/** Runs retention as its cron would at that time. */
export async function sweepOn({ miniflare }, time) {
  const trigger = { cron: crons.retention, scheduledTime: new Date(time) };
  const { outcome } = await (await miniflare.getWorker()).scheduled(trigger);
  if (outcome !== "ok") throw new Error(`The job ended with ${outcome}.`);
}

export async function onWorkerd() {
  const service = await serviceForTest({ variables: { REPLYONCE_RETENTION_DAYS: "30" } });
  return { ...service, sweepAt: (time) => sweepOn(service, time) };
}

export async function inProcess() {
  const data = scratchFolder();
  const service = await openService({ data, port: 0 });
  onTestFinished(async () => {
    await service.close();
    rmSync(data, { recursive: true });
  });
  /** The job runs as a service opens, so a second one on the folder runs it, at a faked time. */
  async function sweepAt(now) {
    vi.useFakeTimers({ toFake: ["Date"], now });
    await (await openService({ data, retentionDays: 30 })).close();
    vi.useRealTimers();
  }
  const { hook, request, read, post } = callsTo(service.url);
  const { key } = service;
  return {
    data,
    sweepAt,
    keys: { bearer: key },
    hook: (name, body) => hook(name, body, key),
    post: (name, body) => post(name, body, key),
    read: (route, query) => read(route, query, key),
    request: (method, path) => request(method, path, { key }),
  };
}

/** Puts `word` into every field that takes text, in records of every kind and state. */
export async function converse({ hook }, to, word, tag) {
  const id = (name) => `${tag}-${name}`;
  let texts = 0;
  const text = () => `The ${word} order ${++texts * 7919} ships from dock ${texts} today.`;
  const turn = (round, more) => hook("end-of-turn", { round: id(round), origin: to, ...more });
  const send = (name, more) => hook("messages", { id: id(name), to, text: text(), ...more });
  const spawn = (run, more) =>
    hook("spawn", { run: id(run), label: text(), task: text(), ...more });
  const complete = (run, more) =>
    hook("completion-announce", { run: id(run), findings: text(), ...more });

  await hook("round-start", { round: id("1"), origin: to, inbound: id("question") });
  await send("card", { kind: "card", payload: { title: text() }, files: [`/${word}.pdf`] });
  await send("failed");
  await hook("receipts", { id: id("failed"), state: "failed", error: text() });
  await send("edit", { operation: "edit", edits: id("card") });
  await send("peer", { to: { channelType: "agent", platformId: "peer" } });
  for (const run of ["a", "b"]) await spawn(run, { origin: to, group: "pair" });
  await spawn("running", { origin: to, group: "slow" });
  await spawn("nested", { parent: id("running") });
  await spawn("unrouted");
  for (const run of ["a", "b", "nested", "unrouted"]) await complete(run);
  const long = `<think>${text()}</think>${Array.from({ length: 9 }, text).join("\n\n")}`;
  await turn("1", { text: long, policy: { maxLength: 200 } });
  await complete("unspawned", { origin: to, label: text(), task: text() });
  for (const attempt of [1, 2])
    await turn("2", { text: "NO_REPLY", announces: [id("a")], attempt });
  await turn("3", { text: text(), policy: { bareText: "nudge" } });
  await turn("4", { text: text(), policy: { sender: "host" } });
  await turn("5", { text: text(), policy: { bareText: "private" } });
  await turn("6", { text: `<message to="nobody">${text()}</message>` });
  await send("roundless", { round: id("7") });
  await turn("7", { text: text(), origin: null });
  await spawn("cancelled", { origin: to });
  await hook("cancel", { runs: [id("cancelled")], inbound: id("stopped"), origin: to });
  await hook("round-start", { round: id("8"), origin: to, cause: "bot" });
  await send("topical", { topic: word, quietSeconds: 60, sender: { id: "replica" } });
  await turn("8", { text: text(), sender: { id: "replica" } });
}
