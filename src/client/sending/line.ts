// The one way out of the client. The service keeps each chat's rows in line, and says which to send
// and when. Without the service, the client sends its own in order, by the same rule for retries.
import { sameChat } from "../../../schema/routes.ts";
import type { Next, NextRow } from "../../../schema/sending.ts";
import { secondsToNextTry, type Tries, withTry } from "../../decide/sending/retries.ts";
import type { Sending } from "../context.ts";
import { dismissRow } from "../fail-open/delivery.ts";
import { renewEvery } from "../renewals.ts";
import { attempt, pause } from "./attempt.ts";
import type { Batch, Outgoing, Place, Queued, Receipt } from "./types.ts";

const CANCELLED: Receipt = { state: "failed", error: "Not sent: the round was cancelled" };

/** What the service last said of a line. */
type Instruction = Next & { degraded?: true };

/** Sends to one route of one session, a message at a time. It lives while any batch is unfinished. */
export class Line {
  readonly #sending: Sending;
  readonly #place: Place;
  readonly #onIdle: () => void;
  readonly #tries = new Map<string, Tries>();
  readonly #batches: { batch: Batch; resolve(): void; reject(fault: unknown): void }[] = [];
  #isRunning = false;
  /** The batches that were here when the service was last called. Its answer is about those alone. */
  #known = new Set<Batch>();
  #wake = new AbortController();
  /** The id of the message that the platform has in hand. */
  #posting: string | undefined;

  constructor(sending: Sending, { session, to }: Place, onIdle: () => void) {
    this.#sending = sending;
    this.#place = { session, to };
    this.#onIdle = onIdle;
  }

  /** Resolves when each of the batch's messages has been sent, given up on, or left to the outbox. */
  send(batch: Batch, first: NextRow | undefined): Promise<void> {
    // The service names a row again until it has its receipt.
    if (batch.unsent.size === 0 && first?.id === this.#posting) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#batches.push({ batch, resolve, reject });
      if (this.#isRunning) this.#wake.abort();
      else void this.#run(batch, first && { next: [first] });
    });
  }

  async #run(first: Batch, given: Instruction | undefined): Promise<void> {
    this.#isRunning = true;
    this.#known = new Set([first]);
    const stopRenewing = renewEvery(first.sender?.leaseSeconds, () => this.#askService());
    let instruction = given;
    try {
      for (let [oldest] = this.#batches; oldest; [oldest] = this.#batches) {
        instruction = await this.#step(oldest.batch, instruction);
        const hasRow = Boolean(instruction?.next?.[0]);
        // The last batch stays to send a row that the service has just given to this process.
        this.#finish(({ unsent }) => unsent.size === 0 && !(hasRow && this.#batches.length === 1));
      }
    } catch (fault) {
      for (const { reject } of this.#batches.splice(0)) reject(fault);
    } finally {
      stopRenewing();
      this.#onIdle();
    }
  }

  async #step(oldest: Batch, told: Instruction | undefined): Promise<Instruction | undefined> {
    const row = told?.next?.[0];
    if (row) {
      const owner = this.#batches.find(({ batch }) => batch.unsent.has(row.id))?.batch ?? oldest;
      return this.#try(owner, queuedOf(row, owner.unsent.get(row.id)));
    }
    const [own] = oldest.unsent.values();
    if (oldest.isLocal || told?.degraded) return own && this.#try(oldest, own);
    if (told) return this.#wait(told.nextInSeconds);
    this.#known = new Set(this.#batches.map(({ batch }) => batch));
    return this.#askService();
  }

  async #askService(): Promise<Instruction> {
    const { sender } = this.#batches.find(({ batch }) => batch.sender)?.batch ?? {};
    if (!sender) return { degraded: true };
    return this.#sending.hooks.outbox({ ...this.#place, sender });
  }

  /** Waits for the line to move. A batch that cannot wait so long leaves its rows to the outbox. */
  async #wait(seconds: number | undefined): Promise<undefined> {
    const until = Date.now() + (seconds ?? 0) * 1000;
    this.#finish((batch) => {
      if (batch.isLocal || !this.#known.has(batch)) return false;
      // An empty line means that another process has sent them, or a cancel has dropped them.
      const isOver = seconds === undefined || until > batch.waitsUntil || batch.signal?.aborted;
      if (isOver) batch.leave(seconds);
      return Boolean(isOver);
    });
    const [oldest] = this.#batches;
    if (!seconds || !oldest || !this.#known.has(oldest.batch) || oldest.batch.isLocal) return;
    this.#wake = new AbortController();
    await pause(seconds, [this.#wake.signal, oldest.batch.signal]);
  }

  #finish(isOver: (batch: Batch) => boolean): void {
    for (const entry of [...this.#batches]) {
      if (!isOver(entry.batch)) continue;
      this.#batches.splice(this.#batches.indexOf(entry), 1);
      entry.resolve();
    }
  }

  async #try(batch: Batch, queued: Queued): Promise<Instruction | undefined> {
    const { hooks, sentIds, context } = this.#sending;
    const { session, id } = queued.message;
    let receipt =
      sentIds.receiptFor(queued.message, queued.try) ?? (await this.#post(batch, queued));
    const seconds = this.#secondsToNextTry(queued, receipt);
    if (queued.try === undefined) {
      if (seconds !== undefined) return pause(seconds, [batch.signal]);
      if (receipt.state === "retry") receipt = { state: "failed", error: receipt.error };
    }
    sentIds.note(queued.message, receipt, queued.try);

    this.#known = new Set(this.#batches.map((entry) => entry.batch));
    const { sender } = batch;
    const answer = await hooks.receipts({ session, id, ...receipt, try: queued.try, sender });
    // The user asked to stop this message, so it does not belong on the attention list.
    if (receipt === CANCELLED) await dismissRow(context, session, id);
    const isOver = answer.degraded ? seconds === undefined : answer.state !== "pending";
    if (isOver || queued.try === undefined) {
      this.#tries.delete(id);
      const notice = receipt === CANCELLED ? undefined : answer.notice;
      batch.report(queued, receipt, { ...answer, notice });
    } else {
      batch.unsent.set(id, { ...queued, try: undefined });
      if (answer.degraded) return pause(seconds ?? 0, [batch.signal]);
    }
    return answer;
  }

  async #post({ send }: Batch, { message, round }: Queued): Promise<Receipt> {
    const { context } = this.#sending;
    if (context.journal.isCancelled(message.session, round)) return CANCELLED;
    this.#posting = message.id;
    return attempt(send, this.#withEditTarget(message)).finally(() => (this.#posting = undefined));
  }

  #secondsToNextTry({ message, isDraft }: Queued, receipt: Receipt): number | undefined {
    // Observe mode must add no copy that the host would not have sent.
    const isLast = isDraft || (this.#sending.mode === "observe" && receipt.state === "unknown");
    const tries = this.#tries.get(message.id) ?? { at: Date.now(), retries: 0, doubts: 0 };
    this.#tries.set(message.id, withTry(tries, receipt));
    return isLast ? undefined : secondsToNextTry(tries, receipt, Date.now());
  }

  /** Adds the platform's id of the edited message, but only in its own chat: ids repeat across chats. */
  #withEditTarget(message: Outgoing): Outgoing {
    if (message.edits === undefined || message.editsPlatformMessageId) return message;
    const target = this.#sending.sentIds.recall(message.session, message.edits);
    if (!target || !sameChat(target.to, message.to)) return message;
    return { ...message, editsPlatformMessageId: target.receipt.platformMessageId?.toString() };
  }
}

/** A message that this process decided keeps the fields that its host gave it. */
function queuedOf(row: NextRow, own: Queued | undefined): Queued {
  const { session, id, to, text, kind, files, payload } = row;
  const { operation, edits, editsPlatformMessageId } = row;
  const content = own?.message ?? { session, id, to, text, kind, files, payload };
  const message = { ...content, operation, edits, editsPlatformMessageId };
  // An operator may release a cancelled round's text on purpose.
  const round = row.source === "release" ? undefined : row.round;
  return { message, round, try: row.try, isDraft: row.draft };
}
