import { judgeLimits, type Question, type Verdict } from "../../schema/judge.ts";
import { askModel, type Model } from "../model/model.ts";

interface Surroundings {
  /** The milliseconds that the batch may still wait. */
  timeLeft(): number;
  onFault(sentence: string): void;
}

/**
 * The questions that one batch puts to the model. They share one deadline, however many there are
 * and however often the batch is decided.
 */
export class Consultation {
  readonly verdicts = new Map<string, Verdict | null>();
  readonly #model: Model;
  readonly #surroundings: Surroundings;

  constructor(model: Model, surroundings: Surroundings) {
    this.#model = model;
    this.#surroundings = surroundings;
  }

  /** Asks them all at once. Afterwards each has an entry in `verdicts`. */
  async ask(questions: ReadonlyMap<string, Question>): Promise<void> {
    const { timeLeft, onFault } = this.#surroundings;
    const waitMs = timeLeft();
    const room = waitMs > 0 ? Math.max(0, judgeLimits.questions - this.verdicts.size) : 0;
    for (const key of questions.keys()) this.verdicts.set(key, null);
    if (questions.size > room) onFault("No time or room was left to ask the model.");
    await Promise.all(
      [...questions].slice(0, room).map(async ([key, question]) => {
        const { verdict, fault } = await askModel(this.#model, question, waitMs);
        if (verdict) this.verdicts.set(key, verdict);
        else onFault(fault);
      }),
    );
  }
}
