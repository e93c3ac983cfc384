// One side of a comparison, in a process of its own, laid out as `replyonce serve` is. Its parent
// asks it what the database has been sent, and may slow the database's answers.
import { subscribe } from "node:diagnostics_channel";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { Hrana } from "../../src/dev/hrana.ts";
import { startLocalService } from "../../src/dev/service.ts";
import { REPLYONCE_KEYS } from "../support/service.ts";

const [data, scriptPath] = process.argv.slice(2);
const counts = { trips: 0, rowsRead: 0, rowsWritten: 0 };
const settings = { tripMs: 0, commitMs: 0, countsRows: false };
/** A pipeline is answered and its response ended in one turn, so this is that response's. */
let latestPipeline = { requests: [] };

const isCommit = (pipeline) => JSON.stringify(pipeline).includes('"sql":"BEGIN IMMEDIATE"');

subscribe("http.server.request.start", ({ request, response }) => {
  if (request.url !== "/v2/pipeline") return;
  counts.trips += 1;
  if (settings.tripMs === 0) return;
  const end = response.end.bind(response);
  response.end = (body) => {
    const commitMs = settings.commitMs > 0 && isCommit(latestPipeline) ? settings.commitMs : 0;
    setTimeout(end, settings.tripMs + commitMs, body);
  };
});

/**
 * This build of libSQL has no counter of rows scanned. Every statement of a turn finds its rows by
 * an index, so what it reads is what it returns or updates, or the one row that a fence looks at.
 */
function countRows({ requests }, { results }) {
  const stored = requests.filter(({ type }) => type === "store_sql").map(({ sql }) => sql);
  const at = requests.findIndex(({ type }) => type === "batch");
  for (const [step, result] of results[at].response.result.step_results.entries()) {
    const sql = stored[requests[at].batch.steps[step].stmt.sql_id];
    if (!result || !sql) continue;
    const { rows, affected_row_count: written } = result;
    counts.rowsWritten += written;
    if (sql.startsWith("select")) counts.rowsRead += rows.length;
    if (sql.startsWith("update")) counts.rowsRead += written;
    if (sql.startsWith("insert") && written === 0) counts.rowsRead += 1;
  }
}

const { answer } = Hrana.prototype;
Hrana.prototype.answer = function (pipeline) {
  const answered = answer.call(this, pipeline);
  latestPipeline = pipeline;
  if (settings.countsRows) countRows(pipeline, answered);
  return answered;
};

const log = createWriteStream(join(data, "log"));
const variables = { REPLYONCE_KEYS };
const service = await startLocalService({ port: 0, data, log, variables, scriptPath });

process.on("message", (message) => {
  Object.assign(settings, message);
  process.send(counts);
});
process.on("disconnect", () => service.stop().then(() => process.exit()));
process.send(service.url);
