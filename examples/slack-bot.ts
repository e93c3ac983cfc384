// A Slack assistant with a send tool, long jobs, an approval button and a daily digest.
// docs/frameworks.md says how to run it.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createSlackAdapter } from "@chat-adapter/slack";
import { createMemoryState } from "@chat-adapter/state-memory";
import { serve } from "@hono/node-server";
import { stepCountIs, streamText, tool } from "ai";
import { Actions, Button, Card, Chat } from "chat";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { openService } from "replyonce";
import { stopOnFinalSend, textOf, turnTools } from "replyonce/ai-sdk";
import { clickOf, createChatBot } from "replyonce/chat-sdk";
import { z } from "zod";

const { env } = process;
const provider = { name: "model", baseURL: env.MODEL_URL ?? "", apiKey: env.MODEL_KEY };
const model = createOpenAICompatible(provider)(env.MODEL ?? "");
const webClientOptions = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
const adapters = { slack: createSlackAdapter({ webClientOptions }) };
const state = createMemoryState();
const chat = new Chat({ userName: "helper", adapters, state, concurrency: "concurrent" });

/** Your own API, which deploys and runs jobs. It acts once for each `key`. */
async function ops(path: string, key: string, body: object): Promise<void> {
  const headers = { authorization: `Bearer ${env.OPS_KEY}`, "idempotency-key": key };
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  if (!(await fetch(`${env.OPS_URL}/${path}`, request)).ok) throw new Error(`${path} was refused`);
}

const bot = createChatBot(chat, {
  ...(await openService({ data: env.DATA ?? ".replyonce" })),
  name: "helper",
  leaseSeconds: Number(env.LEASE_SECONDS ?? 20),
  async *respond(turn) {
    let prompt = turn.prompt;
    for (const message of turn.messages) {
      const click = clickOf(message);
      if (click?.actionId !== "approve") continue;
      await ops("deploy", String(message.id), { version: click.value }); // The same id on a re-run.
      await turn.edit(click.messageId, `${message.author?.name} approved ${click.value}.`);
      prompt += `\n\nVersion ${click.value} is now deployed. Confirm that.`;
    }
    const ask_to_deploy = tool({
      description: "Show a button that deploys a version once someone approves it.",
      inputSchema: z.object({ version: z.string() }),
      execute({ version }) {
        const approve = Button({ id: "approve", label: "Approve", value: version });
        const payload = Card({ children: [Actions([approve])] });
        return turn.send(`Deploy ${version}?`, { kind: "card", payload });
      },
    });
    const tools = {
      ...turnTools(turn, { enqueue: (job) => ops("jobs", job.run, job) }),
      ask_to_deploy,
    };
    const loop = { tools, stopWhen: [stopOnFinalSend, stepCountIs(8)], abortSignal: turn.signal };
    yield* textOf(streamText({ model, prompt, ...loop, onError() {} }));
  },
});

// Every replica asks for today's digest every ten minutes, and the id lets one through.
function digest(): void {
  const [id, prompt] = [`digest-${new Date().toISOString().slice(0, 10)}`, "Write today's digest."];
  if (env.DIGEST_CHANNEL) void bot.notify({ id, chat: `slack:${env.DIGEST_CHANNEL}`, prompt });
}
digest();
setInterval(digest, 600_000);

const app = new Hono().post("/slack", ({ req }) => bot.webhooks.slack(req.raw));
// A job's worker posts the job here, with its `findings`.
app.post("/done", bearerAuth({ token: env.OPS_KEY ?? "" }), async ({ req, body }) => {
  await bot.complete(await req.json());
  return body(null, 204);
});
serve({ fetch: app.fetch, port: Number(env.PORT ?? 3000), hostname: env.HOST });
