import { InvalidArgumentError, Option } from "commander";
import { attentionKinds } from "../../schema/constants.ts";
import { DEFAULT_FOLDER } from "../local/folder.ts";

export function dataOption(description: string): Option {
  return new Option("--data <folder>", description).default(DEFAULT_FOLDER);
}

export function jsonOption(): Option {
  return new Option("--json", "print JSON");
}

export interface PageOptions {
  limit: number;
  after?: string;
}

export function limitOption(): Option {
  return new Option("--limit <count>", "how many to list")
    .argParser(wholeNumber(1, 1_000))
    .default(50);
}

export function afterOption(): Option {
  return new Option("--after <next>", "go on from where the page before ended");
}

export function kindOption(description: string): Option {
  return new Option("--kind <kind>", `${description}: ${attentionKinds.join(", ")}`).argParser(
    (typed) => {
      const kind = attentionKinds.find((one) => one === typed.trim().toLowerCase());
      if (kind) return kind;
      throw new InvalidArgumentError(`It must be one of ${attentionKinds.join(", ")}.`);
    },
  );
}

export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    const number = /^\d+$/.test(value.trim()) ? Number(value) : Number.NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}
