// The same agent in each framework, on a model that follows a script.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import * as agents from "@openai/agents";
import * as ai from "ai";
import * as langchain from "langchain";
import * as forAiSdk from "../../../src/client/frameworks/ai-sdk.ts";
import * as forLangchain from "../../../src/client/frameworks/langchain.ts";
import * as forAgents from "../../../src/client/frameworks/openai-agents.ts";
import { startModel } from "../../examples/model.ts";

agents.setTracingDisabled(true);

export const look = { name: "look", input: {} };
const schema = { type: "object", properties: {}, required: [], additionalProperties: false };

/** The text that a reply's parts leave. */
export async function textIn(parts) {
  let whole = "";
  for await (const { restart, text = "" } of parts) whole = (restart ? "" : whole) + text;
  return whole;
}

/** A LangChain model that streams the pieces that `startModel` takes. */
export class ScriptedModel extends BaseChatModel {
  constructor(script) {
    super({});
    this.script = script;
  }

  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    let whole = new ChatGenerationChunk({ text: "", message: new langchain.AIMessageChunk("") });
    for await (const chunk of this._streamResponseChunks(messages)) whole = whole.concat(chunk);
    return { generations: [whole] };
  }

  async *_streamResponseChunks(messages, _options, run) {
    let index = 0;
    for await (const piece of this.script({ messages })) {
      if (piece.error) throw new Error(piece.error.message);
      const text = typeof piece === "string" ? piece : "";
      const { name, input, finish } = piece;
      const call = name && {
        name,
        args: JSON.stringify(input),
        id: crypto.randomUUID(),
        index: index++,
      };
      const message = new langchain.AIMessageChunk({
        content: text,
        tool_call_chunks: call ? [call] : [],
        response_metadata: finish ? { finish_reason: finish } : {},
      });
      const chunk = new ChatGenerationChunk({ text, message });
      yield chunk;
      await run?.handleLLMNewToken(text, undefined, undefined, undefined, undefined, { chunk });
    }
  }
}

/** Each makes a `respond` from a script, the work of the tool `look`, and the options of `turnTools`. */
export const frameworks = {
  async "the AI SDK"(agent, execute, options) {
    const { url } = await startModel({ agent });
    const model = createOpenAICompatible({ name: "mock", baseURL: url })("mock");
    const look = ai.tool({ inputSchema: ai.jsonSchema(schema), execute });
    return (turn) =>
      forAiSdk.textOf(
        ai.streamText({
          model,
          prompt: turn.prompt,
          tools: { ...forAiSdk.turnTools(turn, options), look },
          stopWhen: [forAiSdk.stopOnFinalSend, ai.stepCountIs(8)],
          onError() {},
        }),
      );
  },

  async "the Agents SDK"(agent, execute, options) {
    const { url } = await startModel({ agent });
    const provider = new agents.OpenAIProvider({
      baseURL: url,
      apiKey: "made-up",
      useResponses: false,
    });
    const model = await provider.getModel("mock");
    const look = agents.tool({ name: "look", description: "Look", parameters: schema, execute });
    return async (turn) => {
      const tools = [...forAgents.turnTools(turn, options), look];
      const toolUseBehavior = forAgents.stopOnFinalSend;
      const assistant = new agents.Agent({ name: "Assistant", model, tools, toolUseBehavior });
      return forAgents.textOf(await agents.run(assistant, turn.prompt, { stream: true }));
    };
  },

  LangChain(agent, execute, options, more = []) {
    const look = langchain.tool(execute, { name: "look", schema });
    return async (turn) => {
      const tools = [...forLangchain.turnTools(turn, options), look];
      const middleware = [forLangchain.stopOnFinalSend, ...more];
      const assistant = langchain.createAgent({
        model: new ScriptedModel(agent),
        tools,
        middleware,
      });
      const messages = ["Earlier question", new langchain.AIMessage("Earlier answer"), turn.prompt];
      const streamMode = ["messages", "values"];
      return forLangchain.textOf(await assistant.stream({ messages }, { streamMode }));
    };
  },
};
