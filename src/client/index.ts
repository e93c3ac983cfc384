export type { Announce } from "../../schema/announce.ts";
export type { AttentionItem } from "../../schema/attention.ts";
export type { PushedEvent } from "../../schema/events.ts";
export type { Answer, Hook, Input } from "../../schema/hooks/index.ts";
export type { Route, RouteInput } from "../../schema/message.ts";
export type { PolicyInput } from "../../schema/policy.ts";
export type { QueryInput, ReadAnswer } from "../../schema/reads.ts";
export { createBot } from "./bot/bot.ts";
export type {
  Bot,
  BotOptions,
  BotTurn,
  Chat,
  Completion,
  Edit,
  Findings,
  Inbox,
  Incoming,
  Notification,
  Post,
  Reply,
  ReplyPart,
  Subagent,
  Work,
} from "./bot/types.ts";
export { type Client, createClient } from "./client.ts";
export { type ErrorCode, ReplyonceError } from "./error.ts";
export { type ReceivedEvent, verifyEvent } from "./events.ts";
export type {
  EndOptions,
  OpenRound,
  OpenRoundOptions,
  RecordedMessage,
  RoundActions,
  RoundOptions,
  RoundResult,
  ToolMessage,
  ToolResult,
  Turn,
} from "./round/types.ts";
export type {
  DrainOptions,
  DrainResult,
  Outgoing,
  Send,
  SendResult,
  Sent,
} from "./sending/types.ts";
export type { ClientOptions, Decision, Id, Warning } from "./types.ts";
