import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const MODEL_KEY = "made-up-key-for-the-model";

/** The texts that a prompt quotes. */
const dataIn = (prompt) => JSON.parse(/^\{$.*^\}$/ms.exec(prompt)[0]);

/**
 * A stand-in for `/chat/completions`. `answer` gets the prompt's data, the response and the body.
 * It returns the model's text, or nothing if it has dealt with the response itself.
 */
export async function mockModel(more = {}) {
  const model = { asked: [], answer: () => "UNSURE" };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const prompt = body.messages[0].content;
    const data = dataIn(prompt);
    model.asked.push({ url: request.url, headers: request.headers, body, prompt, data });
    const content = await model.answer(data, response, body);
    if (content !== undefined)
      response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(model, {
    url,
    variables: { REPLYONCE_JUDGE: JSON.stringify({ url, model: "mock", key: MODEL_KEY, ...more }) },
    close: () => server.close().closeAllConnections(),
  });
}
