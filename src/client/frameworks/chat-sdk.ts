export { type ChatBot, type ChatBotOptions, createChatBot } from "./chat-sdk/bridge.ts";
export { type Click, clickOf } from "./chat-sdk/incoming.ts";
