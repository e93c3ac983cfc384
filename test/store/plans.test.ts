// Asks SQLite how it runs each statement that the service sends, so that none slows with age.
import { expect, test } from "vitest";
import { eventTypes } from "../../schema/events.ts";
import { addressOf } from "../../src/session/hash.ts";
import { connect } from "../../src/store/database.ts";
import { eraseChatIn, sessionsOfChat } from "../../src/store/erasing/chat.ts";
import { sessionsToSweep, sweepSessions } from "../../src/store/erasing/expired.ts";
import { readLatestRound, readOwedRuns, readRun } from "../../src/store/facts.ts";
import { recordPosts, sweepEvents, takeEvents } from "../../src/store/pushes.ts";
import { readReceiver, resumeReceiver } from "../../src/store/receivers.ts";
import { faultless, variables } from "../simulator/world/database.ts";
import { openStorage } from "../simulator/world/storage.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, CHAT, FINDINGS, NOTE, OPS } from "../support/samples.ts";
import { sendWith } from "../support/signing.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

/** Erasing reads all of its session, and the table of migrations has a few rows. */
const MEANT_TO_READ_ALL =
  /^delete from \w+ where session_key = \? |^insert or replace into "expected_runs"|__drizzle_migrations/;

/** A migration may drop an index only a release after the last one that used it. */
const ONLY_FOR_PREVIOUS_WORKER = ["runs_unfinished", "withheld_owed"];

/** Steps that look wasteful, but read few rows. */
const FEW_ROWS = [
  // Erasing parts of some sessions reads all of those sessions.
  {
    step: /\(session_key=\?\)/,
    sql: /"(session_)?key" in \(select value from json_each|from "chats" where/,
  },
  // The newest row is the index's last.
  { step: /messages_by_seq/, sql: /^select max\("seq"\)/ },
  // A tenant has one cursor and one receiver.
  { step: /(push_cursors|receivers)_1 \(tenant=\?\)/, sql: /./ },
  // This sorts the rounds of one of Claude Code's turns.
  { step: /rounds_1 \(session_key=\? AND id>\? AND id<\?\)/, sql: /order by \+"rounds"."entry"/ },
  // These sort one chat's sessions, and those that got a call while their list was being paged.
  { step: /sessions_1 \(key=\?\)/, sql: /"key" in \(select "chats"/ },
  {
    step: /sessions_by_activity \(tenant=\? AND active_at>\?\)/,
    sql: /order by \+"sessions"."key"/,
  },
];

/** Takes a session through every hook, with records that have left its memory. */
async function useEveryRoute(service) {
  const { session, start, send, end, spawn, complete, hook, read } = sessionOn(service);
  const chatter = Array.from({ length: 200 }, (_, n) => ({ id: `x${n}`, to: OPS, text: "Tick." }));
  await start("first", { inbound: "question" });
  await spawn("child");
  await send("told", FINDINGS);
  await send("answer", ANSWER);
  const { withheld } = await end("first", NOTE, { sent: chatter });
  for (const round of [1, 2, 3]) await end(round, `It is ${round}.`);
  await start("again", { inbound: "question" });
  await end("again", NOTE, { policy: { replyRule: "any-reply" } });
  await complete("child", FINDINGS);
  await complete("stranger", FINDINGS, { origin: CHAT, endedAt: "2020-01-01T00:00:00Z" });
  await end("first", NOTE, { sent: chatter });
  await hook("release", { id: withheld[0].id });
  await hook("receipts", { id: "told", state: "failed" });
  await spawn("slow", { deadlineSeconds: 0.001, task: "x".repeat(8_000) });
  for (let n = 0; n < 50; n++) await spawn(n, { task: "x".repeat(8_000) });
  await service.hook("outbox", { olderThanSeconds: 0 });
  await end("last", "", { announces: ["child"] });

  await hook("dismiss", { id: "nothing" });
  await read("messages");
  await read("timeline");
  await read("timeline", { before: 100 });
  await service.read("stats");
  await sessionOn(service).end("r", ANSWER);
  const { next } = await service.read("sessions", { limit: 1 });
  await service.read("sessions", { after: next });
  await service.read("sessions", { after: next.replace(/^\d+/, "0") });
  await service.read("sessions", { after: next, chat: CHAT.platformId });
  await service.read("sessions", { chat: "Slack c07" });
  await service.read("attention", { kind: "failed" });
  await service.read("attention", { after: "1.1.1" });
  await sendWith(service, "GET /v1/metrics", { authorization: `Bearer ${service.keys.read}` });
  await service.request("DELETE", `/v1/sessions?session=${session}`);
}

/** What the scheduled jobs and Claude Code's route ask. */
async function useTheRest(db) {
  const address = addressOf("acme", "any");
  await readLatestRound(db, address, "first");
  await readRun(db, address, "child");
  await readOwedRuns(db, address);
  const horizon = { now: 3, cutoff: 2, lastCutoff: 1 };
  await sessionsToSweep(db, horizon, 1);
  await sweepSessions(db, [address.key], horizon, { name: null });
  await sessionsOfChat(db, "acme", CHAT, 1);
  await eraseChatIn(db, [address.key], CHAT, { name: null });
  for (const type of eventTypes) await sweepEvents(db, { acme: { events: [type] } }, 1);
  await takeEvents(db, "acme", 1, 1);
  await recordPosts(db, { tenant: "acme", setting: "", failures: 0 }, [
    { sessionKey: address.key, id: "due", at: 1 },
  ]);
  await resumeReceiver(db, "acme", 1);
  await readReceiver(db, "acme", {});
}

/** A pipeline's statements, with their values, since a plan can depend on them. */
function statementsIn({ requests }) {
  const stored = new Map(requests.map(({ sql_id, sql }) => [sql_id, sql]));
  return requests
    .flatMap((request) => request.batch?.steps ?? request)
    .filter(({ stmt }) => stmt)
    .map(({ stmt }) => ({
      sql: stmt.sql ?? stored.get(stmt.sql_id),
      args: stmt.args.map(({ value }) => value ?? null),
    }));
}

// With no statistics gathered, an empty database makes the same plans as a full one.
const planner = connect(variables, faultless(await openStorage())).$client;

async function planOf({ sql, args }) {
  return (await planner.execute({ sql: `explain query plan ${sql}`, args })).rows;
}

async function schemaOf() {
  const { rows } = await planner.execute("select type, name, sql from sqlite_schema");
  const named = (keep) => rows.filter(keep).map(({ name }) => name);
  return {
    tables: named(({ type }) => type === "table"),
    indexes: named(({ type, sql }) => type === "index" && sql !== null),
    partial: named(({ type, sql }) => type === "index" && / where /i.test(sql)),
  };
}

/** The steps that read a whole table, tenant or session, or a whole range in order to sort it. */
function wasteIn(plan, { tables, partial }) {
  return plan
    .filter(({ detail, parent }) => {
      const [, table, index, terms = ""] =
        /^(?:SCAN|SEARCH) (\w+)(?: USING (?:.*?INDEX (\w+))?[^(]*\((.*)\))?/.exec(detail) ?? [];
      if (!tables.includes(table)) return false;
      const isNarrowed = partial.includes(index)
        ? terms !== ""
        : terms.replace(/(tenant|session_key)=\?( AND )?/g, "") !== "";
      const isSorted = plan.some((step) => step.parent === parent && /ORDER BY/.test(step.detail));
      return !isNarrowed || isSorted || detail.includes("AUTOMATIC");
    })
    .map(({ detail }) => detail);
}

test("every statement is served by an index, and every index serves a statement", async () => {
  const database = await databaseForTest();
  const service = await serviceForTest({ variables: database.variables });
  const sent = new Map();
  database.around = (body, forward) => {
    for (const statement of statementsIn(JSON.parse(body))) sent.set(statement.sql, statement);
    return forward();
  };
  await useEveryRoute(service);
  await useTheRest(connect(database.variables));

  const statements = [...sent.values()].filter(({ sql }) => !MEANT_TO_READ_ALL.test(sql));
  const plans = await Promise.all(statements.map((statement) => planOf(statement)));
  const schema = await schemaOf();
  const wasteful = statements.flatMap(({ sql }, at) =>
    wasteIn(plans[at], schema)
      .filter((step) => !FEW_ROWS.some((few) => few.step.test(step) && few.sql.test(sql)))
      .map((step) => ({ step, sql })),
  );
  expect(wasteful).toEqual([]);
  // An index that nothing uses slows commits, or else this test has missed a statement.
  const words = plans.flat().flatMap(({ detail }) => detail.split(" "));
  expect(schema.indexes.filter((index) => !words.includes(index))).toEqual(
    ONLY_FOR_PREVIOUS_WORKER,
  );
});

test.each([
  ["a table", "select * from messages_out where round = 'r'"],
  ["a whole index", "select session_key from messages_out order by session_key, seq"],
  ["a session", "select * from messages_out where session_key = 's' and round = 'r'"],
  ["a tenant", "select * from sessions where tenant = 't' and name = 'n'"],
  ["a range", "select * from messages_out where session_key = 's' and seq > 1 order by at limit 1"],
])("a statement that reads all of %s is found out", async (_name, sql) => {
  expect(wasteIn(await planOf({ sql, args: [] }), await schemaOf())).toHaveLength(1);
});
