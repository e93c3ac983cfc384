import type * as z from "zod";
import * as cancel from "./cancel.ts";
import * as completionAnnounce from "./completion-announce.ts";
import * as dismiss from "./dismiss.ts";
import * as endOfTurn from "./end-of-turn.ts";
import * as messages from "./messages.ts";
import * as outbox from "./outbox.ts";
import * as receipts from "./receipts.ts";
import * as release from "./release.ts";
import * as roundStart from "./round-start.ts";
import * as spawn from "./spawn.ts";

export const hooks = {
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
};

export type Hook = keyof typeof hooks;
/** A hook's body as a host sends it. */
export type Input<H extends Hook> = z.input<(typeof hooks)[H]["request"]>;
/** A hook's body after validation, with its defaults filled in. */
export type Body<H extends Hook> = z.output<(typeof hooks)[H]["request"]>;
export type Answer<H extends Hook> = z.output<(typeof hooks)[H]["answer"]>;
