import type { Call, CallOutcome, Operation, Operations } from "../../schema/call.ts";
import { Refused } from "../../schema/refused.ts";
import type { Changes, Lookups, SessionState } from "../../schema/state.ts";
import { cancel } from "./cancel.ts";
import { noteChats } from "./chats.ts";
import { count } from "./counts.ts";
import { dismiss } from "./delivery/dismiss.ts";
import { messages } from "./delivery/messages.ts";
import { outbox } from "./delivery/outbox.ts";
import { receipts } from "./delivery/receipts.ts";
import { release } from "./delivery/release.ts";
import { Draft, type Given, type Note } from "./draft.ts";
import { erase } from "./erase.ts";
import { noteHost } from "./host.ts";
import { roundStep, runEvent, screenText } from "./route-operations.ts";
import { completionAnnounce } from "./runs/completion-announce.ts";
import { noteDueTime } from "./runs/due.ts";
import { spawn } from "./runs/spawn.ts";
import { advanceChanged } from "./sending/next.ts";
import { endOfTurn } from "./turns/end-of-turn.ts";
import { roundStart } from "./turns/round-start.ts";

const rules: { [O in Operation]: (draft: Draft, call: Call<O>) => Operations[O]["answer"] } = {
  "round-start": roundStart,
  messages,
  "end-of-turn": endOfTurn,
  spawn,
  "completion-announce": completionAnnounce,
  receipts,
  outbox,
  release,
  cancel,
  dismiss,
  erase,
  "run-event": runEvent,
  "round-step": roundStep,
  "screen-text": screenText,
};

export interface DecidedCall<O extends Operation = Operation> {
  outcome: CallOutcome<O>;
  /** Absent where the call changes nothing. */
  changes?: Changes;
  /**
   * What the rules looked for and did not find in memory. If any of it turns out to be stored, the
   * call must be decided again.
   */
  lookups: Lookups;
  notes: Note[];
}

export function decide<O extends Operation>(
  state: SessionState,
  call: Call<O>,
  given: Given,
): DecidedCall<O> {
  const { body }: Call = call;
  const draft = new Draft(state, { ...given, sender: "sender" in body ? body.sender : undefined });
  const { changes, lookups, notes } = draft;
  try {
    noteHost(draft, call);
    const answer = rules[call.hook](draft, call);
    if (draft.hasChanged && !changes.erase) {
      // Tidying the attention list must not make an old session look recent.
      if (call.hook !== "dismiss") draft.update({ activeAt: draft.now });
      advanceChanged(draft);
      count(draft);
      noteChats(draft);
      noteDueTime(draft);
    }
    return { outcome: { answer }, changes: draft.hasChanged ? changes : undefined, lookups, notes };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { outcome: { refusal: error.refusal }, lookups, notes: [] };
  }
}
