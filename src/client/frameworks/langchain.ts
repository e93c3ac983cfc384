export { stopOnFinalSend, textOf, turnTools } from "./langchain/bot.ts";
export {
  type InRoundOptions,
  inRound,
  type RoundConfig,
  replyonceMiddleware,
} from "./langchain/round.ts";
export type { Job, ToolOptions } from "./tools.ts";
