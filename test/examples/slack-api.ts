import { createHmac } from "node:crypto";
import { serveJson } from "./loopback.ts";

export const SIGNING_SECRET = "made-up-signing-secret";
export const BOT_TOKEN = "xoxb-made-up";
/** A direct conversation with the bot. */
export const DIRECT = "D1";
const NAMES = { UBOT: "helper", UANA: "Ana", UBEN: "Ben", UCY: "Cy" };
let channels = 0;

/** The part of Slack that the Chat SDK's adapter uses, for one channel. */
export async function startSlack() {
  const channel = `C${++channels}`;
  /** What the bot has posted. Each message keeps every text that it has had. */
  const messages = [];
  const statuses = [];
  /** Answers for the next calls of `chat.postMessage`, in place of the usual one. */
  const faults = [];
  const hooks = { beforeUserInfo() {} };
  let count = 0;
  const nextTs = () => `1700000000.${String(++count).padStart(6, "0")}`;
  const contentOf = ({ markdown_text, text, blocks = "[]" }) => ({
    text: markdown_text ?? text,
    blocks: JSON.parse(blocks),
  });

  const methods = {
    "auth.test": () => ({ user_id: "UBOT", bot_id: "BBOT", user: "helper" }),
    async "users.info"({ user }) {
      await hooks.beforeUserInfo();
      return { user: { id: user, real_name: NAMES[user] } };
    },
    "assistant.threads.setStatus": ({ status }) => void statuses.push(status),
    "chat.postMessage"(fields) {
      if (![channel, DIRECT].includes(fields.channel))
        return { ok: false, error: "channel_not_found" };
      const { text, blocks } = contentOf(fields);
      if (text.length > 12_000) return { ok: false, error: "msg_too_long" };
      const ts = nextTs();
      messages.push({ ts, thread: fields.thread_ts, versions: [text], blocks, at: Date.now() });
      return { ts };
    },
    "chat.update"(fields) {
      const message = fields.channel === channel && messages.find(({ ts }) => ts === fields.ts);
      if (!message) return { ok: false, error: "message_not_found" };
      const { text, blocks } = contentOf(fields);
      message.versions.push(text);
      message.blocks = blocks;
      return { ts: message.ts };
    },
  };

  const url = await serveJson(async (fields, request, response) => {
    const name = request.url.split("/").at(-1);
    const fault = name === "chat.postMessage" && faults.shift();
    const method = methods[name] ?? (() => ({ ok: false, error: "unknown_method" }));
    const answer = fault ? fault.body : { ok: true, ...(await method(fields)) };
    response.writeHead(fault?.status ?? 200, {
      "content-type": "application/json",
      ...fault?.headers,
    });
    response.end(JSON.stringify(answer ?? {}));
  });

  const delivery = (event) => ({
    body: JSON.stringify({
      type: "event_callback",
      team_id: "T1",
      event_id: `Ev${++count}`,
      event,
    }),
  });

  /** A person's message, and the deliveries that Slack makes of it: two for a mention. */
  function say(user, text, more = {}) {
    const event = {
      type: "message",
      channel,
      channel_type: "channel",
      ts: nextTs(),
      user,
      text,
      ...more,
    };
    const types = text.includes("<@UBOT>") ? ["app_mention", "message"] : ["message"];
    return { ts: event.ts, event, deliveries: types.map((type) => delivery({ ...event, type })) };
  }

  return {
    url: `${url}/api/`,
    channel,
    messages,
    statuses,
    faults,
    hooks,
    say,
    texts: () => messages.map(({ versions }) => versions.at(-1)),
    edit({ event }, text) {
      const message = { ...event, text, edited: { ts: nextTs() } };
      const change = { subtype: "message_changed", message, previous_message: event };
      return { deliveries: [delivery({ type: "message", channel, ts: nextTs(), ...change })] };
    },
    click(user, { ts, thread }, { action_id, value }) {
      const payload = JSON.stringify({
        type: "block_actions",
        user: { id: user, name: NAMES[user] },
        channel: { id: channel },
        message: { ts, thread_ts: thread },
        trigger_id: nextTs(),
        actions: [{ action_id, value, action_ts: nextTs() }],
      });
      const headers = { "content-type": "application/x-www-form-urlencoded" };
      return { deliveries: [{ body: String(new URLSearchParams({ payload })), headers }] };
    },
  };
}

export const buttonOf = ({ blocks }) => blocks.find(({ type }) => type === "actions")?.elements[0];

/** The request that Slack makes for one delivery. */
export function signed(url, { body, headers }) {
  const time = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", SIGNING_SECRET).update(`v0:${time}:${body}`).digest("hex");
  const proof = { "x-slack-request-timestamp": time, "x-slack-signature": `v0=${signature}` };
  return new Request(url, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", ...proof, ...headers },
  });
}
