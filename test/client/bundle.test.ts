import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { bundle, runHost } from "./bundled.ts";
import { ANSWER, origin, useService } from "./setup.ts";

const newHost = useService();

test.each(["src/client", "src/hosts/nanoclaw"])(
  "%s loads no package, no language and none of the service's I/O, and stays under 200 KB",
  async (folder) => {
    const shipped = { minify: true, charset: "utf8" };
    const { code, inputs } = await bundle(`export * from "./${folder}/index.ts"`, shipped);
    const allowed = /^(<stdin>|schema\/[^/]+|src\/(client|hosts\/nanoclaw|decide|text)\/.+)$/;
    expect(inputs).toContain("src/decide/turns/end-of-turn.ts");
    expect(inputs.filter((input) => !allowed.test(input))).toEqual([]);
    expect(Buffer.byteLength(code)).toBeLessThan(200_000);
  },
);

test("the client runs on workerd, signed, and fails open there", async () => {
  const { service, session } = await newHost();
  const { code } = await bundle(`
    import { createClient } from "replyonce/client";
    export default {
      async fetch(request) {
        const { options, round, text } = await request.json();
        const runModel = async ({ send }) => (await send({ text }), text);
        const client = createClient({ ...options, onWarning() {} });
        return Response.json(await client.runRound({ ...round, runModel, async send() {} }));
      },
    };`);
  const worker = new Miniflare({
    modules: true,
    script: code,
    compatibilityDate: "2026-04-26",
    cf: false,
  });
  onTestFinished(() => worker.dispose());
  const run = async (key) => {
    const options = { url: service.url, key, timeoutMs: 20_000 };
    const body = JSON.stringify({ options, round: { session, origin }, text: ANSWER });
    return (await worker.dispatchFetch("http://localhost/", { method: "POST", body })).json();
  };
  expect(await run(service.keys.signing)).toMatchObject({
    degraded: false,
    sent: [{ text: ANSWER }],
  });
  expect(await run("a-key-that-was-rotated-away")).toMatchObject({
    degraded: true,
    sent: [{ text: ANSWER }],
  });
});

test("the adapter in docs/own-host.md answers once, though the message and the answer come twice", async () => {
  const { service, session, rows } = await newHost();
  const [, example] = /```ts\n(.*?)```/s.exec(await readFile("docs/own-host.md", "utf8"));
  const { code } = await bundle(`
    const chat = { async post(chatId, text) { console.log(chatId, text); return { id: 1 }; } };
    const agent = { async run(prompt, tools) { await tools.sendMessage("${ANSWER}"); return "${ANSWER}"; } };
    ${example}
    const message = { id: 1, chatId: "${session}", text: "How did the backup go?" };
    await Promise.all([onMessage(message), onMessage(message)]);
    await recover();`);
  const host = runHost(code, service);
  const output = await Promise.all([text(host.stdout), text(host.stderr)]);
  expect(output).toEqual([`${session} ${ANSWER}\n`, ""]);
  expect(await rows()).toMatchObject([{ state: "delivered", platformMessageId: "1" }]);
});
