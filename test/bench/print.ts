const TARGETS = {
  tripsPerWarmHook: { atMost: 1.05 },
  sequentialVsFloor: { atLeast: 0.7 },
  spreadVsFloor: { atLeast: 0.7 },
  hotSessionVsFloor: { atLeast: 5 },
  agedVsFresh: { atLeast: 0.85 },
  attentionManyVsFew: { atLeast: 0.85 },
  byChatManyVsFew: { atLeast: 0.85 },
};

const TITLES = {
  sequential: ["1 caller", "service", "floor"],
  spread: ["32 sessions", "service", "floor"],
  hot: ["1 hot session", "service", "floor"],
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

function printComparisons(comparisons) {
  const rows = Object.entries(comparisons).flatMap(([name, compared]) => {
    const [title, own, other] = TITLES[name];
    const ratio = `${compared.ratio} (${compared.quartiles.join(" to ")})`;
    return [
      [`${title}: ${own}`, { ...compared.subject, "ratio (quartiles)": ratio }],
      [`${title}: ${other}`, compared.baseline],
    ];
  });
  console.table(Object.fromEntries(rows));
}

export function print(figures) {
  const { comparisons, aged, turn, memory, bundle, machine, seconds } = figures;
  printComparisons(comparisons);
  const verdicts = Object.entries(TARGETS).map(([field, { atLeast = 0, atMost }]) => {
    const measured = figures[field];
    const met = measured >= atLeast && measured <= (atMost ?? Infinity);
    return [field, { measured, target: atMost ? `≤ ${atMost}` : `≥ ${atLeast}`, met }];
  });
  console.table(Object.fromEntries(verdicts));
  console.table({ "a turn, warm": turn.warm, "a turn, every call cold": turn.cold });
  console.log(`Aged: a session of ${aged.sessionRows} rows, in a database of ${aged.databaseRows}.
Bundle: ${bundle.bytes} bytes, ${bundle.gzipBytes} gzipped.
Memory after ${memory.sessions} sessions: workerd ${memory.workerdMiB} MiB (${memory.workerdAtStartMiB} at its start), Node ${memory.nodeMiB} MiB.
${machine}; ${seconds} s.`);
}
