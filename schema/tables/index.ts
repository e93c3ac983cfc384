import { messages, topics, withheld } from "./messages.ts";
import { probe } from "./probe.ts";
import { pushCursors, pushes, receivers } from "./pushes.ts";
import { cancels, endings, inbounds, rounds } from "./rounds.ts";
import { completions, decisions, expectedRuns, groupAnnounces, groups, runs } from "./runs.ts";
import { chats, sessions, tallies } from "./sessions.ts";
import { signatures } from "./signatures.ts";
import { sweep } from "./sweep.ts";

export {
  cancels,
  chats,
  completions,
  decisions,
  endings,
  expectedRuns,
  groupAnnounces,
  groups,
  inbounds,
  messages,
  probe,
  pushCursors,
  pushes,
  receivers,
  rounds,
  runs,
  sessions,
  signatures,
  sweep,
  tallies,
  topics,
  withheld,
};

/** The tables that hold a session's records. */
export const tables = {
  rounds,
  endings,
  inbounds,
  messages,
  withheld,
  runs,
  completions,
  decisions,
  expectedRuns,
  groups,
  groupAnnounces,
  cancels,
  chats,
  tallies,
  topics,
  pushes,
};

export type TableName = keyof typeof tables;
export const tableNames = Object.keys(tables) as TableName[];
