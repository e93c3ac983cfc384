// Long texts always have a few clauses that look opposed by chance. These checks ask for much more
// likeness than those for short findings, so that what they find can be trusted.
import type { Clause } from "./clauses.ts";
import { ALIKE, type Comparison, type Counterparts, opposes, replacedValue } from "./compare.ts";
import { isRounding, type Term } from "./terms.ts";

/** The reply has like words with another number. */
export function changesFigure(clauses: Counterparts, texts: Comparison): boolean {
  const { told, written, shared, longer } = clauses;
  if (isClose(clauses) && differsIn("number", clauses)) return true;
  const isAlike = shared > 1 && shared + 1 >= longer * ALIKE;
  return isAlike && replacedValue(told, written, texts)?.kind === "number";
}

/** The reply has the same words with another name, or with the opposite stance. */
export function changesClaim(clauses: Counterparts): boolean {
  return isClose(clauses) && (differsIn("name", clauses) || opposes(clauses.told, clauses.written));
}

/** Where two clauses differ in at most one term, a changed value shows even if it was swapped. */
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
