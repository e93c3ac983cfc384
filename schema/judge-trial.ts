import * as z from "zod";
import { judgeLimits, verdictsOf } from "./judge.ts";
import { choice, list, optional, text } from "./values.ts";

const fits = (texts: string[]): boolean => texts.join("").length <= judgeLimits.characters;

export const request = z.strictObject({
  kind: choice(["needed", "told"]).describe(
    "`needed`: would the chat's readers miss `text`? `told`: have they been told the result `text`?",
  ),
  text: text.max(judgeLimits.characters).describe("The text, or a subagent's findings"),
  replies: list(text)
    .refine(fits, { error: `must be at most ${judgeLimits.characters} characters in all` })
    .describe("What the chat has been sent, oldest first"),
  subject: optional(text.max(judgeLimits.characters)).describe("For `told`: the subagent's task"),
});

export const answer = z.object({
  hasModel: z.boolean().describe("Whether a model is set as judge"),
  verdict: z.enum([...verdictsOf.needed, ...verdictsOf.told]).optional(),
  fault: z.string().optional().describe("Why the model gave no verdict"),
});

export type TrialAnswer = z.output<typeof answer>;
