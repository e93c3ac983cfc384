// How long it takes to judge a result, reading included. Run with `npm run bench:text`.
import { tell } from "../judge/tell.ts";

const PLACES = ["billing", "search", "checkout", "mailer", "gateway", "ledger", "importer"];
const FORMS = [
  (n, place) =>
    `The ${place} service handled ${n * 37} requests, and its slowest took ${n + 90} ms.`,
  (n, place) => `- **${place}-${n}** was restarted after the deploy and is healthy again.`,
  (n, place) => `A retry loop in \`${place}/client${n}.ts\` ignores the timeout that callers pass.`,
  (n, place) => `- Disk on ${place}-${n} is at ${(n * 7) % 100}%, mostly old logs and core dumps.`,
  (n, place) => `Ticket ${4000 + n} asks the ${place} team to rotate its keys before Friday.`,
];

function report(bytes) {
  const lines = [];
  for (let n = 1, size = 0; size < bytes; n += 1) {
    lines.push(FORMS[n % FORMS.length](n, PLACES[n % PLACES.length]));
    size += lines.at(-1).length + 1;
  }
  return lines;
}

function twentyParts(lines) {
  const cut = (part) => Math.round((part * lines.length) / 20);
  return Array.from({ length: 20 }, (_, part) => lines.slice(cut(part), cut(part + 1)).join("\n"));
}

/** Twenty replies that are about as long in all as the findings, for each verdict. */
const REPLIES = {
  covered: (lines) => twentyParts(lines),
  related: (lines) => twentyParts(lines.slice(0, -1)),
  unrelated: (lines) =>
    twentyParts(
      lines.map(
        (_, n) => `Table T${n} seats the guests near the garden door, just beside the piano.`,
      ),
    ),
};

const ROUNDS = 100;
const SUBJECT = "Check the services\nhealth";

/** Processor time, since on a busy machine the clock would count the wait for a core too. */
function costMs({ findings, replies }, verdict) {
  const start = process.cpuUsage();
  const judged = tell(findings, replies, { subject: SUBJECT });
  const { user, system } = process.cpuUsage(start);
  if (judged.verdict !== verdict) throw new Error(`Expected ${verdict}, got ${judged.verdict}`);
  return (user + system) / 1000;
}

/** The first half warms the compiler up. */
function median(times) {
  const warm = times.slice(times.length / 2).sort((a, b) => a - b);
  return warm[Math.floor(warm.length / 2)];
}

const rows = Object.entries(REPLIES).map(([verdict, repliesTo]) => {
  const [short, long] = [4_096, 40_960].map(report).map((lines) => ({
    findings: lines.join("\n"),
    replies: repliesTo(lines),
    times: [],
  }));
  // The sizes take turns, so that a change in the machine's load falls on both.
  for (let turn = 0; turn < ROUNDS; turn += 1) {
    for (let run = 0; run < 10; run += 1) short.times.push(costMs(short, verdict));
    long.times.push(costMs(long, verdict));
  }
  const [small, large] = [median(short.times), median(long.times)];
  const round = (value) => Number(value.toFixed(2));
  return {
    verdict,
    "4 KB, ms": round(small),
    "40 KB, ms": round(large),
    ratio: round(large / small),
  };
});
console.log("Findings against 20 replies of the same length in all.");
console.log("Medians of processor time, reading included.");
console.table(rows);
