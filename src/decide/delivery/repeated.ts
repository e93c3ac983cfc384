// An agent whose message was withheld as a duplicate goes on as if it had sent it. So the reply that
// it repeated, perhaps yesterday's alert, is what its closing text is compared with.
import type { Route } from "../../../schema/message.ts";
import { reaches } from "../../../schema/routes.ts";
import type { Round } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { type EvidenceContext, STANDING } from "./evidence.ts";
import { replyWith } from "./parts.ts";
import type { Reply } from "./replies.ts";
import type { Grounds } from "./wording.ts";

const REPLIES_REMEMBERED = 8;

export function noteRepeated(draft: Draft, known: Round, grounds: Grounds | undefined): void {
  const others = grounds?.replies.filter((reply) => reply.round !== known.id) ?? [];
  if (others.length === 0) return;
  const round = draft.recall("rounds", known.id) ?? known;
  const ids = new Set([...round.repeated, ...others.map(({ id }) => id)]);
  draft.change("rounds", round, { repeated: [...ids].slice(-REPLIES_REMEMBERED) });
}

/** Those that have not failed since. A role belongs to the round that declared it. */
export function repeatedReplies(
  { draft, policy }: EvidenceContext,
  round: Round,
  to: Route,
): Reply[] {
  const states = policy.evidence === "recorded" ? STANDING : ["delivered"];
  return draft.recallAll("messages", round.repeated).flatMap((first) => {
    const reply = replyWith(draft, first);
    if (!reply || !states.includes(reply.state) || !reaches(reply.to, to)) return [];
    return reply.role === "final" ? { ...reply, role: null } : reply;
  });
}
