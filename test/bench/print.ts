const TARGETS = {
  tripsPerWarmHook: { atMost: 1.05 },
  hostedEndVsFloor: { atMost: 1.15 },
  sequentialVsFloor: { atLeast: 0.7 },
  spreadVsFloor: { atLeast: 0.7 },
  embeddedVsWorker: { atLeast: 4 },
  embeddedVsFloor: { atLeast: 0.15 },
  hotSessionVsFloor: { atLeast: 5 },
  groupOf100Vs10: { atMost: 12 },
  groupOf500Vs50: { atMost: 15 },
  neighbourWaitVsUsual: { atMost: 20 },
  agedVsFresh: { atLeast: 0.85 },
  attentionManyVsFew: { atLeast: 0.85 },
  byChatManyVsFew: { atLeast: 0.85 },
};

const TITLES = {
  sequential: ["1 caller", "service", "floor"],
  spread: ["32 sessions", "service", "floor"],
  hot: ["1 hot session", "service", "floor"],
  worker: ["client", "embedded", "Worker"],
  commits: ["synced commits", "embedded", "direct"],
  group: ["a whole group", "of 10", "of 100"],
  warm: ["warm", "aged", "fresh"],
  cold: ["cold", "aged", "fresh"],
  attention: ["attention", "many sessions", "few"],
  byChat: ["search by chat", "many sessions", "few"],
};

/** Three significant digits, or a whole number. */
export function rounded(figures) {
  const round = (value) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
  return JSON.parse(JSON.stringify(figures), (_key, value) =>
    typeof value === "number" ? round(value) : value,
  );
}

function printRows(rows) {
  if (rows.length > 0) console.table(Object.fromEntries(rows));
}

function printComparisons(comparisons) {
  const rows = Object.entries(comparisons).flatMap(([name, compared]) => {
    const [title, own, other] = TITLES[name];
    const ratio = `${compared.ratio} (${compared.quartiles.join(" to ")})`;
    return [
      [`${title}: ${own}`, { ...compared.subject, "ratio (quartiles)": ratio }],
      [`${title}: ${other}`, compared.baseline],
    ];
  });
  printRows(rows);
}

function printVerdicts(figures) {
  const verdicts = Object.entries(TARGETS)
    .filter(([field]) => field in figures)
    .map(([field, { atLeast = 0, atMost }]) => {
      const measured = figures[field];
      const met = measured >= atLeast && measured <= (atMost ?? Infinity);
      return [field, { measured, target: atMost ? `≤ ${atMost}` : `≥ ${atLeast}`, met }];
    });
  printRows(verdicts);
}

/** A run of some scenarios has only their figures. */
export function print(figures) {
  const { comparisons, hostedEnd, aged, turn, memory, bundle, machine, loadAverage } = figures;
  printComparisons(comparisons);
  if (hostedEnd) console.table(hostedEnd);
  printVerdicts(figures);
  if (turn) console.table({ "a turn, warm": turn.warm, "a turn, every call cold": turn.cold });
  const lines = [
    aged && `Aged: a session of ${aged.sessionRows} rows, in a database of ${aged.databaseRows}.`,
    memory &&
      `Memory after ${memory.sessions} sessions: workerd ${memory.workerdMiB} MiB (${memory.workerdAtStartMiB} at its start), Node ${memory.nodeMiB} MiB.`,
    `Bundle: ${bundle.bytes} bytes, ${bundle.gzipBytes} gzipped.`,
    `${machine}; load average ${loadAverage.atStart} to ${loadAverage.atEnd}; ${figures.seconds} s.`,
  ];
  console.log(lines.filter(Boolean).join("\n"));
}
