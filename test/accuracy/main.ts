// npm run accuracy [-- FOLDER]: each judgement beside the simple rule that it replaces.
import { existsSync } from "node:fs";
import { join } from "node:path";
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

// Unseen cases are kept apart, and no test reads them, so that no rule is fitted to them.
const folders = process.argv[2] ? [process.argv[2]] : ["test/cases", "test/cases/unseen"];

for (const folder of folders.filter((one) => existsSync(one))) {
  print(folder, "Rule", "Owed, and lost", "Duplicates stopped");
  for (const [kind, { rules }] of Object.entries(kinds)) {
    if (!existsSync(join(folder, `${kind}.jsonl`))) continue;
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
