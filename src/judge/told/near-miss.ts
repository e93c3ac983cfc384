// Finds a changed figure or claim in a report of long findings. Long texts always have a few
// clauses that look opposed by chance, so these checks need the clauses to be much more alike than
// those in `otherwise.ts` do.
import type { Clause } from "./clauses.ts";
import { ALIKE, type Comparison, type Counterparts, opposes, replacedValue } from "./compare.ts";
import { isRounding, type Term } from "./terms.ts";

/** Whether the reply's clause has similar words but another number. */
export function changesFigure(clauses: Counterparts, texts: Comparison): boolean {
  const { told, written, shared, longer } = clauses;
  if (isClose(clauses) && differsIn("number", clauses)) return true;
  const isAlike = shared > 1 && shared + 1 >= longer * ALIKE;
  return isAlike && replacedValue(told, written, texts)?.kind === "number";
}

/** Whether the reply's clause has the same words but another name, or the opposite stance. */
export function changesClaim(clauses: Counterparts): boolean {
  return isClose(clauses) && (differsIn("name", clauses) || opposes(clauses.told, clauses.written));
}

/**
 * Whether two clauses differ in at most one term. A changed value then counts even if the new one
 * occurs elsewhere in the findings, as after a swap.
 */
function isClose({ shared, longer }: Counterparts): boolean {
  return shared >= Math.max(2, longer - 1);
}

function differsIn(kind: Term["kind"], { told, written }: Counterparts): boolean {
  const [added, lost] = [onlyIn(told, written), onlyIn(written, told)];
  return added?.kind === kind && lost?.kind === kind && !isRounding(added, lost);
}

function onlyIn({ terms }: Clause, other: Clause): Term | undefined {
  return terms.find(({ key }) => !other.terms.some((term) => term.key === key));
}
