// npm run accuracy [-- FOLDER]: each judgement beside the simple rule that it replaces.
// With --misses, it lists the ids of the cases that the default rules misjudge, for a diff.
// With REPLYONCE_JUDGE set, it scores that model too. --sample N takes N cases of each file, and
// --wait MS gives a slow model longer than the service would.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { modelIn } from "../../src/model/model.ts";
import { sampleOf, scoreWithModel } from "./model.ts";
import { casesOf, kinds, score } from "./score.ts";

const share = (part, whole) =>
  `${part.length}/${whole.length} (${Math.round((100 * part.length) / whole.length)}%)`;
const print = (...cells) =>
  console.log(
    cells
      .map((cell) => cell.padEnd(22))
      .join("")
      .trimEnd(),
  );

const { values, positionals } = parseArgs({
  options: { misses: { type: "boolean" }, sample: { type: "string" }, wait: { type: "string" } },
  allowPositionals: true,
});
const [sample, wait] = [values.sample, values.wait].map((given) => {
  if (given === undefined || /^[1-9]\d*$/.test(given)) return given && Number(given);
  throw new Error("--sample and --wait each take a whole number, from 1.");
});
const model = modelIn(process.env);
if (model && wait) model.timeoutMs = wait;

const kindsIn = (folder) =>
  Object.entries(kinds).filter(([kind]) => existsSync(join(folder, `${kind}.jsonl`)));

async function printScores(folder) {
  print(folder, "Rule", "Owed, and lost", "Duplicates stopped");
  for (const [kind, { rules }] of kindsIn(folder)) {
    const cases = sampleOf(casesOf(kind, folder), sample);
    for (const policy of rules) {
      const { owed, lost, duplicates, stopped } = score(kind, cases, policy);
      print(
        kind,
        Object.entries(policy).flat().join(": "),
        share(lost, owed),
        share(stopped, duplicates),
      );
    }
    // A model never skips an announce.
    if (!model || kind === "announces") continue;
    const { owed, lost, duplicates, stopped, outcomes } = await scoreWithModel(kind, cases, model);
    print(kind, "with the model", share(lost, owed), share(stopped, duplicates));
    for (const [outcome, count] of Object.entries(outcomes)) print("", `${count} × ${outcome}`);
  }
}

function printMisses(folder) {
  for (const [kind, { rules }] of kindsIn(folder)) {
    const { lost, duplicates, stopped } = score(kind, casesOf(kind, folder), rules[0]);
    for (const { id } of lost) print(kind, "lost", id);
    for (const one of duplicates) if (!stopped.includes(one)) print(kind, "not stopped", one.id);
  }
}

// Unseen cases are scored but not listed, and no test reads them, so that no rule is fitted to them.
const usual = values.misses ? ["test/cases"] : ["test/cases", "test/cases/unseen"];
const folders = positionals.length > 0 ? positionals : usual;
for (const folder of folders.filter((one) => existsSync(one))) {
  await (values.misses ? printMisses : printScores)(folder);
}
