import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { SERVERS } from "../support/command.ts";
import { CHAT, times } from "../support/samples.ts";
import { keys, REPLYONCE_KEYS, scratchFolder } from "../support/service.ts";

const HOSTS = 8;
const TURNS = 40;

/** The command in a process group of its own, so that one signal ends Node and workerd together. */
async function serve(server, data) {
  const words = [...SERVERS[server], "--port", "0", "--data", data];
  const child = spawn(process.execPath, words, { env: { REPLYONCE_KEYS }, detached: true });
  const exited = once(child, "exit");
  const kill = async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  const [line] = await once(createInterface(child.stdout), "line");
  const [url] = /http:\S+/.exec(line);
  const headers = { authorization: `Bearer ${keys.bearer}` };
  const request = async (path, init) =>
    (await fetch(`${url}/v1/${path}`, { headers, ...init })).json();
  return { kill, request };
}

test.each(Object.keys(SERVERS))(
  "kill -9 of %s under load loses nothing that was answered, and doubles nothing",
  {
    timeout: 120_000,
  },
  async (server) => {
    const data = scratchFolder();
    onTestFinished(() => rmSync(data, { recursive: true }));
    const answered = await times(HOSTS, () => []);

    // Each life repeats the turns from the first, as hosts that had lost every answer would.
    for (const killAfter of [60, 190, Infinity]) {
      const { kill, request } = await serve(server, data);
      let calls = 0;
      await times(HOSTS, async (host) => {
        for (let round = 0; round < TURNS; round++) {
          const body = JSON.stringify({
            session: host,
            round,
            origin: CHAT,
            text: `It is ${round}.`,
          });
          const answer = await request("end-of-turn", { method: "POST", body }).catch(
            () => undefined,
          );
          if (!answer?.deliveries) return;
          answered[host][round] ??= answer.deliveries[0];
          expect(answer.deliveries).toEqual([answered[host][round]]);
          if (++calls === killAfter) await kill();
        }
      });
      if (killAfter !== Infinity) {
        expect(calls).toBeLessThan(HOSTS * TURNS);
        continue;
      }
      for (const [host, deliveries] of answered.entries()) {
        expect(deliveries.map((delivery) => delivery.seq)).toEqual(
          await times(TURNS, (n) => n + 1),
        );
        expect((await request(`messages?session=${host}`)).messages).toMatchObject(deliveries);
      }
    }
  },
);
