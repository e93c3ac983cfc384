import { ACKNOWLEDGEMENT, type Case, COMBINED, fanOut } from "../cases.ts";

export const ownCases: Case[] = [
  {
    ...fanOut,
    copies: { without: 2, with: 1 },
    messages: { without: 4, with: 2 },
    modelCallsSaved: 1,
  },
  {
    id: "told-in-topic",
    title: "The parent tells the result in a group's topic",
    copies: { without: 2, with: 1 },
    messages: { without: 2, with: 1 },
    modelCallsSaved: 1,
  },
  {
    id: "fan-out-in-topic",
    title: "The three children, in a group's topic",
    copies: { with: 1 },
    received: [ACKNOWLEDGEMENT, COMBINED],
  },
  {
    id: "fan-out-silent",
    title: "The three children, and a parent that stays silent after the last too",
    copies: { without: 1, with: 1 },
    messages: { without: 4, with: 4 },
    modelCallsSaved: 1,
  },
  {
    id: "fan-out-stopped",
    title: "One child reports, its sibling hangs, and the user sends /stop",
    copies: { without: 1, with: 1 },
    messages: { without: 3, with: 3 },
  },
  {
    id: "summarised",
    title: "The parent sums the result up before the child has ended, then answers NO_REPLY",
    copies: { without: 1, with: 1 },
    messages: { without: 2, with: 2 },
  },
  {
    id: "silent-untold",
    title: "The parent answers NO_REPLY to a result that it never told",
    copies: { without: 1, with: 1 },
    messages: { without: 2, with: 2 },
  },
  {
    id: "yielded",
    title: "The parent tells the result, yields, and tells it again on waking",
    copies: { without: 2, with: 2 },
    messages: { without: 2, with: 2 },
  },
  {
    id: "told-elsewhere",
    title: "The parent tells the result only to another direct chat",
    copies: { without: 1, with: 1 },
    messages: { without: 2, with: 2 },
  },
  {
    id: "sent-side-by-side",
    title: "The same tool send twice in one model call",
    copies: { without: 2, with: 1 },
    messages: { without: 2, with: 1 },
  },
  {
    id: "progress-repeated",
    title: "The answer is sent as progress, then as the final reply",
    copies: { without: 2, with: 2 },
    messages: { without: 2, with: 2 },
  },
  {
    id: "commands",
    title: "The same command twice, while a turn is running",
    copies: { without: 1, with: 1 },
    messages: { without: 3, with: 3 },
  },
  // These two come last. After a reload, OpenClaw may no longer report a kill to plugins.
  {
    id: "fan-out-switched",
    title: "The silent parent, with a switch to observe mode before the plugin's check",
    copies: { without: 1, with: 1 },
    messages: { without: 4, with: 4 },
    modelCallsSaved: 1,
  },
  // In a group it retries a silent announce for minutes, which would use up a later case's script.
  {
    id: "fan-out-silent-in-topic",
    title: "The silent parent in a group's topic, where OpenClaw sends no findings",
    copies: { without: 0, with: 0 },
    messages: { without: 1, with: 4 },
  },
];
