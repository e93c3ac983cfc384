import { limits } from "../../../schema/constants.ts";
import { Recent } from "../recent.ts";

/** What this process has done lately, by session. It stands in for the service in an outage. */
export class Memory {
  readonly #notified = new Recent<true>();
  readonly #reported = new Recent<true>();
  readonly #jobs = new Recent<string[]>();
  readonly #botTurns = new Recent<number>();

  notified(session: string, id: string): void {
    this.#notified.set(session, id, true);
  }

  hasNotified(session: string, id: string): boolean {
    return this.#notified.get(session, id) ?? false;
  }

  /** Counts a turn for messages. Returns whether bots alone have now caused too many in a row. */
  countTurn(session: string, isFromBots: boolean): boolean {
    const turns = isFromBots ? (this.#botTurns.get(session, "") ?? 0) + 1 : 0;
    if (isFromBots) this.#botTurns.set(session, "", turns);
    else this.#botTurns.delete(session, "");
    return turns > limits.botTurns;
  }

  /** The jobs that were spawned here, and have not been seen to succeed. */
  jobs(session: string): string[] {
    return this.#jobs.get(session, "") ?? [];
  }

  spawned(session: string, run: string): void {
    this.#setJobs(session, [...this.jobs(session), run].slice(-limits.listLength));
  }

  forgetJobs(session: string, runs: string[]): void {
    const left = this.jobs(session).filter((run) => !runs.includes(run));
    this.#setJobs(session, left);
  }

  /** Notes a job's end. Returns whether it had been reported with that status before. */
  report(session: string, run: string, status: string): boolean {
    const isRepeat = this.#reported.get(session, `${run} ${status}`) ?? false;
    this.#reported.set(session, `${run} ${status}`, true);
    if (status === "ok") this.forgetJobs(session, [run]);
    return isRepeat;
  }

  #setJobs(session: string, runs: string[]): void {
    this.#jobs.set(session, "", runs, runs.join().length);
  }
}
