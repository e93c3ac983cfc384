// Plays labelled cases through the same rules that the service runs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { play } from "../decide/play.ts";
import { CHAT } from "../support/samples.ts";

const asRows = (messages) => messages.map((message, id) => ({ id, to: CHAT, ...message }));

/** For each file of cases: its rules, which cases are owed, and whether a rule suppresses one. */
export const kinds = {
  announces: {
    rules: [{ matcher: "coverage" }, { matcher: "window" }],
    isOwed: ({ label }) => label === "not_covered",
    isSuppressed({ findings, message }, policy) {
      const { spawn, end, complete } = play();
      spawn("c");
      end("r", "", { sent: asRows([{ text: message }]) });
      return complete("c", findings, { endedAt: 0, policy }).action === "skip";
    },
  },
  endings: {
    rules: [{ replyRule: "answer" }, { replyRule: "any-reply" }],
    isOwed: ({ label }) => label === "deliver",
    isSuppressed: ({ sent, final }, policy, model) =>
      play({}, model).end("r", final, { sent: asRows(sent), policy }).action === "silent",
  },
  silences: {
    rules: [{ silence: "verify" }, { silence: "trust" }],
    isOwed: ({ expect }) => expect === "owed",
    isSuppressed({ task, label, findings, replies }, policy, model) {
      const { spawn, end, complete } = play({}, model);
      spawn("c", { task, label });
      end("r", "", { sent: asRows(replies.map((text) => ({ text }))) });
      complete("c", findings);
      return end("next", "NO_REPLY", { announces: ["c"], policy }).action === "silent";
    },
  },
};

export function casesOf(kind, folder = "test/cases") {
  const lines = readFileSync(join(folder, `${kind}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

export function score(kind, cases, policy) {
  const { isOwed, isSuppressed } = kinds[kind];
  const owed = cases.filter(isOwed);
  const duplicates = cases.filter((one) => !isOwed(one));
  const suppressed = (some) => some.filter((one) => isSuppressed(one, policy));
  return { owed, lost: suppressed(owed), duplicates, stopped: suppressed(duplicates) };
}
