// npm run accuracy [-- FOLDER]: each judgement beside the simple rule that it replaces.
// With --misses, it lists the ids of the cases that the default rules misjudge, for a diff.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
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
  options: { misses: { type: "boolean" } },
  allowPositionals: true,
});
const kindsIn = (folder) =>
  Object.entries(kinds).filter(([kind]) => existsSync(join(folder, `${kind}.jsonl`)));

function printScores(folder) {
  print(folder, "Rule", "Owed, and lost", "Duplicates stopped");
  for (const [kind, { rules }] of kindsIn(folder)) {
    const cases = casesOf(kind, folder);
    for (const policy of rules) {
      const { owed, lost, duplicates, stopped } = score(kind, cases, policy);
      print(
        kind,
        Object.entries(policy).flat().join(": "),
        share(lost, owed),
        share(stopped, duplicates),
      );
    }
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
folders.filter((one) => existsSync(one)).forEach(values.misses ? printMisses : printScores);
