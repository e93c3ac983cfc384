import { expect, test } from "vitest";
import { tell } from "../../src/cli/story.ts";
import { Lookup } from "../../src/wording/lookup.ts";

/** The command's lines for the last of these entries, which stand for the page's too. */
function told(...fields) {
  const common = {
    at: "2026-05-01T12:00:00Z",
    evidence: [],
    files: [],
    tells: [],
    reopened: [],
    cautions: [],
  };
  const entries = fields.map((own, index) => ({ ...common, entry: index + 1, ...own }));
  const telling = {
    lookup: new Lookup({ entries, cited: [], citedRuns: [] }),
    textLength: 80,
    releaseCommand: () => "…",
  };
  return tell(entries.at(-1), telling).map((line) => line.trim());
}

const to = { channelType: "telegram", platformId: "501" };
const member = (id, more = {}) => ({ type: "run", id, group: "g", origin: to, ...more });
const decision = (more) => ({ type: "decision", id: "a", run: "r", completionEntry: 1, ...more });
const completion = { type: "completion", run: "r", state: "settled", releaseId: "findings-1" };

test.each(["from-a-newer-version", "constructor"])("the unknown rule %s keeps its name", (rule) => {
  expect(told({ type: "withheld", reason: "scratchpad", rule })).toContain(`Rule ${rule}`);
});

test("a round that only made a promise says why that is no answer", () => {
  const round = { type: "round", id: "r", earlier: [], announces: [], missing: [] };
  expect(told({ ...round, outcome: "progress-only" }).join()).toContain("A promise or a note");
  expect(told({ ...round, outcome: "no-answer" })).toHaveLength(1);
});

test("a run is named by its label, with its id in a headline or where the label is shared", () => {
  const [a, b] = [member("a", { label: "Lisbon" }), member("b", { label: "Porto" })];
  expect(told(a, { ...completion, run: "a", status: "ok" })[0]).toContain(
    'Run "Lisbon" (a) finished',
  );
  expect(told(a, decision({ run: "a", reason: "group-open" }))[0]).toContain('Run "Lisbon" (a):');
  expect(told(a, { ...b, replaces: "a" })).toContain('It is a retry of "Lisbon".');
  expect(told(a, { ...a, id: "c", replaces: "a" })).toContain('It is a retry of "Lisbon" (a).');
});

const row = { type: "message", id: "m", to, kind: "chat", state: "delivered" };

test.each([
  ["bare text may follow an answer", { ...row, source: "bare" }, /no answer/i],
  ["no host has a release yet", { ...row, source: "release", state: "pending" }, /Handed to/],
  [
    "a release is due before any try",
    { ...row, source: "release", state: "pending", retryAt: "2026-05-01T12:00:00Z" },
    /again/,
  ],
  ["a cancelled send was never tried", { ...row, source: "message", state: "failed" }, /tried/],
  ["an earlier round's reply can make a note", { type: "withheld", reason: "scratchpad" }, /round/],
  ["a nudge for a result asks for no block", { type: "withheld", reason: "nudged" }, /wrap/],
  ["nobody releases it", { type: "withheld", reason: "nudged", releasedAs: "m" }, /released/],
  ["a parent is not always asked", { type: "withheld", reason: "undeliverable" }, /asked/],
  ["a retried failure is skipped", decision({ reason: "failed" }), /never skipped/],
  ["a released result had no turn", decision({ reason: "untold", rule: "released" }), /turn/],
])("the words claim no more than the rules do: %s", (_name, entry, claim) => {
  expect(told(entry).join("\n")).not.toMatch(claim);
});

test.each([
  ["every-sentence-found", "Result told"],
  ["gist-given", "Judged to be told"],
])("a result that is told by %s reads %j, and its findings are offered there", (rule, label) => {
  const settled = decision({ action: "settle", reason: "told", rule });
  const lines = told({ ...completion, closedBy: 2 }, settled);
  expect(lines[0]).toContain(`Run r: ${label}`);
  expect(lines).toContain("To send the findings: …");
});

test("a dropped release is not called a send in doubt", () => {
  const lines = told({ ...row, source: "release", state: "unknown", dropped: true });
  expect(lines[0]).toContain("Not sent: message m");
  expect(lines.join()).not.toMatch(/doubt|confirmed/i);
});

test("a failure is called made good only once its copy has arrived", () => {
  const failure = { ...row, text: "Nine.", source: "message", state: "failed", madeGoodBy: "copy" };
  const kept = { type: "withheld", reason: "duplicate", evidence: ["m"] };
  const copy = (state) => ({ ...row, id: "copy", source: "release", state });
  for (const entries of [[failure], [failure, kept]]) {
    const waiting = told(copy("pending"), ...entries).join();
    expect(waiting).toContain("replaced by message copy, which is not known to have arrived");
    expect(waiting).not.toMatch(/made good/i);
    expect(told(copy("delivered"), ...entries).join()).toContain("made good by message copy");
  }
});

test("an unanswered round names the messages to run again", () => {
  const round = { type: "round", id: "r", earlier: [], announces: [], missing: [] };
  expect(
    told({ ...round, outcome: "interrupted", needsAttention: true, inbound: ["4", "5"] }),
  ).toContain('To answer it, have the host run the messages "4" and "5" again.');
});
