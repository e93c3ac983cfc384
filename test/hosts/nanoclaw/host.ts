import Database from "libsql";
import { createAdapter } from "../../../src/hosts/nanoclaw/index.ts";

const ROUTE = "channel_type TEXT, platform_id TEXT, thread_id TEXT";
export const alice = { channel_type: "telegram", platform_id: "7001", thread_id: null };
export const team = { channel_type: "slack", platform_id: "C42", thread_id: "t1" };

/** A small host with NanoClaw's tables, and a poll loop that makes the documented calls. */
export function createHost(options) {
  const db = new Database(":memory:");
  db.exec(`
    CREATE TABLE messages_in (seq INTEGER PRIMARY KEY, id TEXT, kind TEXT, trigger INTEGER, ${ROUTE});
    CREATE TABLE messages_out (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, kind TEXT, content TEXT,
      in_reply_to TEXT, deliver_after TEXT, timestamp TEXT, ${ROUTE});
    CREATE TABLE delivered (message_out_id TEXT, status TEXT, platform_message_id TEXT);
    CREATE TABLE destinations (name TEXT, type TEXT, agent_group_id TEXT, ${ROUTE});
    INSERT INTO destinations (name, type, channel_type, platform_id, agent_group_id) VALUES
      ('alice', 'channel', 'telegram', '7001', NULL), ('team', 'channel', 'slack', 'C42', NULL),
      ('helper', 'agent', NULL, NULL, 'group-2');`);

  function insert(table, row) {
    const marks = Object.keys(row).map(() => "?");
    db.prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${marks})`).run(
      Object.values(row),
    );
  }
  const storage = {
    openInboundDb: () => ({ prepare: (sql) => db.prepare(sql), close() {} }),
    getOutboundDb: () => db,
    writeMessageOut: (row) => insert("messages_out", row),
  };

  const host = {
    insert,
    adapter: createAdapter({ ...options, ...storage }),
    restart(overrides) {
      host.adapter = createAdapter({ ...options, ...storage, ...overrides });
    },
    receive(from, more) {
      const id = crypto.randomUUID();
      insert("messages_in", { id, kind: "chat", trigger: 1, ...from, ...more });
      return id;
    },
    toolRow: (text, more) => ({
      id: crypto.randomUUID(),
      kind: "chat",
      content: JSON.stringify({ text }),
      ...alice,
      ...more,
    }),
    toolSend: (text, more) => insert("messages_out", host.toolRow(text, more)),
    rows: () =>
      db
        .prepare("SELECT * FROM messages_out ORDER BY seq")
        .all()
        .map((row) => ({ ...row, ...JSON.parse(row.content) })),
    texts: () => host.rows().map((row) => row.text),

    /** Runs the model on a batch, then on each push. Returns the prompts that it was given. */
    async poll(ids, model) {
      const prompts = ["batch"];
      const turns = host.adapter.attach({ push: (prompt) => prompts.push(prompt) }, ids);
      for (let run = 0; run < prompts.length && run < 5; run++) {
        const text = await model(run, turns, prompts);
        if (!(await turns.finish(text))) host.toolSend(`as before: ${text}`);
      }
      return prompts;
    },
  };
  return host;
}
