// Calls an endpoint that has OpenAI's `/chat/completions`.
import * as z from "zod";
import type { JudgeFunction, JudgeSetting } from "../../schema/judge.ts";

/** Why a model gave no verdict. Its message has no key and no text, so it may be logged. */
export class ModelFault extends Error {}

const choice = z.object({
  message: z.object({ content: z.string() }),
  finish_reason: z.string().nullish(),
});
const completion = z.object({ choices: z.tuple([choice], z.unknown()) });

export function endpointAt({ url, model, key }: JudgeSetting): JudgeFunction {
  const target = new URL(url);
  target.pathname = target.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  const headers = {
    "content-type": "application/json",
    ...(key ? { authorization: `Bearer ${key}` } : {}),
  };

  return async (prompt, { signal }) => {
    async function post(sampling: object): Promise<{ status: number; text: string }> {
      const messages = [{ role: "user", content: prompt }];
      const body = JSON.stringify({ model, messages, ...sampling });
      try {
        // Following a redirect would hand users' text to a server that nobody chose.
        const init: RequestInit = { method: "POST", headers, body, signal, redirect: "manual" };
        const response = await fetch(target, init);
        return { status: response.status, text: await response.text() };
      } catch {
        throw new ModelFault("The model cannot be reached.");
      }
    }

    const first = await post({ temperature: 0 });
    // Some reasoning models refuse any temperature but their own.
    const isRefused = first.status === 400 && first.text.includes("temperature");
    const { status, text } = isRefused ? await post({}) : first;
    if (status !== 200) throw new ModelFault(`The model's endpoint answered with HTTP ${status}.`);
    const { message, finish_reason } = firstChoiceIn(text);
    if (finish_reason === "length") throw new ModelFault("The model's answer was cut short.");
    return message.content;
  };
}

function firstChoiceIn(body: string): z.infer<typeof choice> {
  try {
    return completion.parse(JSON.parse(body)).choices[0];
  } catch {
    throw new ModelFault("The model's endpoint did not answer with a chat completion.");
  }
}
