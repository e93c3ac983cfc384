import { describe, expect, test } from "vitest";
import { EarlierRuns } from "../../src/client/bot/earlier-runs.ts";
import { EMPTY_NOTICE, promptOf } from "../../src/client/bot/prompt.ts";
import { announcePrompt } from "../../src/client/degraded/prompts.ts";
import { failedSendNotice } from "../../src/decide/delivery/notices.ts";
import { unknownDestinationNotice, wrapNudge } from "../../src/decide/turns/prompts.ts";
import { parseTurn } from "../../src/text/blocks.ts";
import { clean, parseText } from "../../src/text/clean.ts";
import { visibleDraft } from "../../src/text/draft.ts";
import { CHAT, destinations } from "../support/samples.ts";
import { options } from "../text/samples.ts";
import { play } from "./play.ts";

const FINDINGS = "SECRET fare=120, internal margin 40%";
const BLOCK = `<findings>\n${FINDINGS}\n</findings>`;

function announced(findings = FINDINGS, more = {}) {
  const game = play();
  game.spawn("c", { label: "fares" });
  const { prompt } = game.complete("c", findings, more);
  game.start("r", { announces: ["c"] });
  return { ...game, prompt };
}

function groupPrompt() {
  const { spawn, complete, start, end } = play();
  start("first");
  for (const run of ["a", "b"]) spawn(run, { label: run, group: "g" });
  end("first", "On it.");
  complete("a", FINDINGS, { status: "error" });
  return complete("b", FINDINGS).prompt;
}

const report = { announceType: "task", label: "fares", status: "ok", findings: FINDINGS };
const earlier = [
  { label: "fares", state: "told", told: ["SECRET"] },
  { label: "hotels", state: "running" },
];
const prompts = {
  "an announce": announced().prompt,
  "one whose findings have the tag": announced(`${BLOCK}\nSECRET`).prompt,
  "one whose findings are XML": announced("<fare>SECRET</fare>").prompt,
  "one of a failure": announced("", { status: "error" }).prompt,
  "a group's": groupPrompt(),
  "the nudge for a result": announced().end("r", "NO_REPLY").nudge,
  "the nudge for a block": wrapNudge(destinations, CHAT, options),
  "the notice of a wrong name": unknownDestinationNotice(["boss"], destinations),
  "the notice of a failed send": failedSendNotice({
    to: CHAT,
    text: "SECRET",
    files: ["a.png"],
    error: "SECRET",
  }),
  ...Object.fromEntries(
    ["internal", "guarded", "completion"].map((branch) => [
      `the ${branch} announce of an outage`,
      announcePrompt(branch, report, "NO_REPLY"),
    ]),
  ),
  "a bot's": promptOf([{ text: "SECRET", author: { id: 1, name: "Ada" }, files: [{}] }]),
  "a bot's notices": [...new EarlierRuns(earlier).notices(), EMPTY_NOTICE].join("\n\n"),
};

describe.each(Object.entries(prompts))("an echo of %s", (_, prompt) => {
  test.each([
    ["as it is", prompt],
    ["in a fence", `\`\`\`\n${prompt}\n\`\`\``],
    ["as a quotation", prompt.replace(/^/gm, "> ")],
  ])("%s leaves nothing", (_, echo) =>
    expect(parseTurn(echo, options)).toMatchObject({ bare: "", blocks: [] }),
  );

  test("leaves the reply beside it", () => {
    expect(parseTurn(`${prompt}\n\nIt is 12 km.`, options).bare).toBe("It is 12 km.");
  });

  test("shows no quoted text, in a draft or cut short", () => {
    for (let length = 1; length <= prompt.length; length++) {
      expect(visibleDraft(prompt.slice(0, length), options)).not.toContain("SECRET");
      expect(clean(prompt.slice(0, length), options)).not.toContain("SECRET");
    }
  });
});

test.each([
  "Put the report between <findings> and </findings>.",
  "Wrap it in `<findings>`, as in <findings>...</findings>.",
  "<findings>\n  <finding>Weak password</finding>\n</findings>",
  "Try this prompt:\n```\nSum up the audit.\n<findings>\nNone\n</findings>\n```",
  "<error>\nNo such file\n</error>",
  'The subagent task "fares" failed (status: error).',
  'Still running: "backup".',
])("%j is a reply", (text) => expect(parseTurn(text, options).bare).toBe(text));

test("a subagent may put its own report in the tag", () => {
  expect(parseText(BLOCK, options).text).toBe(BLOCK);
});

describe("a result is not told by", () => {
  test.each([
    BLOCK,
    `Here you go: <findings>${FINDINGS}</findings>`,
    `Below is everything that the travel search turned up overnight.\n${BLOCK}`,
    "Internal Server Error",
    "Sorry, something went wrong. Please try again later.",
    "My model is overloaded right now. Please try again in a moment.",
    "I'm sorry, I couldn't load the fares just now.",
    "An unexpected error occurred while generating the response (code 503).",
    "Leider ist ein Fehler aufgetreten.",
  ])("%j, as a text or a tool's message", (text) => {
    const bare = announced().end("r", text);
    const { send, end } = announced();
    const sent = send("m", text);
    expect(JSON.stringify([bare.deliveries, sent])).not.toContain("SECRET");
    expect([bare.action, end("r", "").action]).toEqual(["nudge", "nudge"]);
  });

  test("a second echo, so it is listed", () => {
    const { end, prompt } = announced();
    const last = end("r", end("r", prompt).nudge, { attempt: 2 });
    expect(last.deliveries).toMatchObject([{ source: "fallback" }]);
    expect(last.withheld).toMatchObject([{ reason: "untold", text: FINDINGS }]);
  });
});

test.each([
  ["The cheapest fare is 120 EUR.", `The cheapest fare is 120 EUR.\n${BLOCK}`],
  ["The cheapest fare is 120 EUR.", "Sorry for the wait. Der günstigste Flug kostet 120 Euro."],
  ["The cheapest fare is 120 EUR.", "One site timed out, but I can get you there for 120."],
  ["exit 1: write failed, ENOSPC", "The backup failed."],
  ["Scanned all logs; every entry is INFO.", "No errors turned up anywhere."],
  ["GET /health: request timed out after 30 s", "The health check timed out."],
])("%j is told by %j", (findings, text) => {
  expect(announced(findings).end("r", text).action).toBe("deliver");
});

describe.each([
  "Request timed out.",
  "Connection error.",
  "Rate limit exceeded",
  "Error: 429 Too Many Requests",
  "APIConnectionError: Connection error.",
])("the plain error %j", (error) => {
  const listed = ({ records }) =>
    [...records.withheld.values(), ...records.rounds.values()].filter((one) => one.attentionAt);

  test("leaves a result owed", () => {
    const { end, outbox, state } = announced();
    expect(end("r", error)).toMatchObject({ action: "silent", interrupted: true });
    expect(outbox().announces).toMatchObject([{ run: "c" }]);
    expect(listed(state)).toEqual([]);
  });

  test.each([
    ["a user's turn", ({ end }) => end("r", error, { inbound: "u" })],
    ["a scheduled turn", ({ end }) => end("r", error)],
    ["a tool's message", ({ send }) => send("m", error, { round: "r" })],
    [
      "a turn that has answered",
      ({ send, end }) =>
        send("m", "It is 12 km.", { round: "r" }) && end("r", error, { inbound: "u" }),
    ],
  ])("is listed once in %s, since it may be an answer", (_, act) => {
    const game = play();
    act(game);
    expect(listed(game.state)).toHaveLength(1);
  });
});
