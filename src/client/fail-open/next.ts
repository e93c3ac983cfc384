import type { Next, NextRow } from "../../../schema/sending.ts";
import type { ClientContext } from "../context.ts";

const ASK_AGAIN_SECONDS = 0.5;

/**
 * An answer's `next`, under the ids that the host knows. It holds back a row whose own decision this
 * client has not heard, since the client may yet send, or have sent, a local copy under another id.
 */
export function nextForHost<T extends Next>(context: ClientContext, answer: T): T {
  const { aliases, connection, journal } = context;
  if (!answer.next) return answer;
  const isUnheard = ({ session, round, source }: NextRow): boolean =>
    source !== "message" && (journal.isEnding(session, round) || connection.owes(session));
  const known = answer.next.filter((row) => !isUnheard(row));
  const next = known.map((row) => aliases.forHost(row.session, row));
  if (next.length === answer.next.length) return { ...answer, next };
  return { ...answer, next, nextInSeconds: ASK_AGAIN_SECONDS };
}
