// The client runs the service's rules offline, but reads calls and announces results by itself.
import fc from "fast-check";
import { expect, test } from "vitest";
import { defaultPolicy } from "../../schema/constants.ts";
import { message } from "../../schema/message.ts";
import { policyChoices, resolvePolicy } from "../../schema/policy.ts";
import { toMessage, toPolicy } from "../../src/client/degraded/bodies.ts";
import { createClient } from "../../src/client/index.ts";
import { ANSWER, LONG_ANSWER, origin, PARTS, team, useService } from "./setup.ts";

const newHost = useService();

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const oneOf = fc.constantFrom;
const word = (...words) => oneOf(null, ...words, ...words.map((one) => one.toUpperCase()));
const id = fc.oneof(fc.integer(), fc.stringMatching(/^\w{1,5}$/));

function offlineClient() {
  const fetch = () => Promise.reject(new Error("down"));
  return createClient({ url: "http://127.0.0.1", key: "k", retries: 0, fetch, onWarning() {} });
}

const policies = some({
  replyRule: word("answer", "any-reply", "never"),
  bareText: word("deliver", "private"),
  evidence: word("recorded", "delivered"),
  sender: word("adapter", "host"),
  tokenWithText: word("deliver", "withhold"),
  silentTokens: oneOf(null, [" HUSH "], ["NO_REPLY"]),
  hiddenTags: oneOf(null, [], [" plan"]),
  failureText: oneOf(null, " Sorry: {label} "),
  maxLength: oneOf(null, 70, 4096),
});

test("a policy and a message are read as the schemas read them", () => {
  const to = fc.record({
    channelType: oneOf("Slack"),
    platformId: id,
    threadId: oneOf(null, "", 7),
  });
  const fields = some({
    kind: word("chat", "card"),
    text: oneOf(null, ANSWER, "half \ud83d"),
    files: oneOf(null, ["a.pdf"]),
    operation: word("edit", "reaction"),
    edits: fc.option(id),
    payload: oneOf(null, 0, false, { a: [1] }),
    role: word("progress", "final"),
  });
  const property = fc.property(policies, fc.record({ id, to }), fields, (policy, key, more) => {
    expect(toPolicy(policy)).toEqual(resolvePolicy(defaultPolicy, policyChoices.parse(policy)));
    expect(toMessage({ ...key, ...more })).toEqual(message.parse({ ...key, ...more }));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("where no paraphrase is involved, a turn is decided as the service decides it", async () => {
  const { operator } = await newHost();
  const texts = oneOf("On it.", ANSWER, "<plan>x</plan>", "HUSH", `${PARTS[0]}\nNO_REPLY`);
  const sends = fc.record({
    text: texts,
    to: oneOf(origin, team),
    role: oneOf("progress", "final"),
    state: oneOf("delivered", "failed", "unknown", "retry"),
  });
  const block = oneOf("team", "nobody").map((name) => `<message to="${name}">${ANSWER}</message>`);
  const turns = fc.record({
    policy: policies,
    sends: fc.array(sends, { maxLength: 3 }),
    text: fc.oneof(texts, block, oneOf("", LONG_ANSWER)),
    interrupted: fc.boolean(),
    isCancelled: oneOf(false, false, false, true),
  });

  async function play(client, { policy, sends, text, interrupted, isCancelled }) {
    const key = { session: crypto.randomUUID(), round: 1 };
    const seen = [];
    await client.roundStart({ ...key, origin });
    for (const [id, { state, ...fields }] of sends.entries()) {
      const { action, reason, text } = await client.messages({ ...key, id, ...fields, policy });
      seen.push([action, reason, text]);
      if (action === "send") await client.receipts({ session: key.session, id, state });
    }
    if (isCancelled) await client.cancel(key);
    const end = await client.endOfTurn({
      ...key,
      text,
      destinations: { team },
      interrupted,
      policy,
    });
    const shown = ({ to, text, source, reason }) => [to, text, source ?? reason];
    return [seen, [...end.deliveries, ...end.withheld].map(shown), end.notice];
  }

  const property = fc.asyncProperty(turns, async (turn) => {
    expect(await play(offlineClient(), turn)).toEqual(await play(operator.strict, turn));
  });
  await fc.assert(property, { seed: 2, numRuns: 80 });
}, 90_000);

test("a result that nobody has told is announced as the service announces it", async () => {
  const { operator } = await newHost();
  const spawns = some({
    expectsCompletionMessage: fc.boolean(),
    requesterIsSubagent: fc.boolean(),
    finalAnswerWillBeFromParent: fc.boolean(),
    parent: oneOf("lead"),
  });
  const completions = some({
    status: word("ok", "error", "timeout"),
    findings: oneOf(ANSWER, "<think>x</think>", "NO_REPLY"),
  });

  async function play(client, spawn, completion, cancelled) {
    const session = crypto.randomUUID();
    await client.spawn({ session, run: "lead", origin });
    await client.spawn({ session, run: "r", origin, ...spawn });
    await client.cancel({ session, runs: [cancelled] });
    const decision = await client.completionAnnounce({ session, run: "r", ...completion });
    return ["action", "reason", "branch", "runs", "origin", "parent"].map((name) => decision[name]);
  }

  const cancels = oneOf("other", "other", "other", "lead", "r");
  const property = fc.asyncProperty(spawns, completions, cancels, async (...story) => {
    expect(await play(offlineClient(), ...story)).toEqual(await play(operator.strict, ...story));
  });
  await fc.assert(property, { seed: 3, numRuns: 50 });
}, 90_000);

test.each([
  [{ text: ANSWER }, true],
  [{ text: ANSWER, interrupted: true }, false],
  [{ sent: [{ id: 1, to: origin, text: "On it.", role: "progress" }] }, false],
  [{ sent: [{ id: 1, to: origin, text: ANSWER }] }, true],
])("offline, %j has `answered: %s`", async (fields, answered) => {
  const call = { session: 1, round: 1, origin, ...fields };
  expect(await offlineClient().endOfTurn(call)).toMatchObject({ answered, degraded: true });
});

test.each([
  ["70", LONG_ANSWER, PARTS],
  [0, LONG_ANSWER, [LONG_ANSWER]],
  [2, "ab".repeat(6_000), ["ab".repeat(6_000)]],
])(
  "a `maxLength` of %j, which the service refuses, loses nothing",
  async (maxLength, text, parts) => {
    const { round, texts } = await newHost({ policy: { maxLength } });
    await round(async () => text);
    expect(texts()).toEqual(parts);
  },
);
