// Drives callers against a side, and compares two sides in short runs that alternate.

/** A caller that can be paused between two calls, and go on in a later run. */
export function caller(script) {
  let answer = {};
  return async function callOnce(side) {
    const { value, done } = script.next(answer);
    if (!done) answer = await side.post(...value);
    return !done;
  };
}

/** Plays scripts to their ends, `width` at a time. */
export async function play(side, scripts, width = 1) {
  const left = scripts.values();
  await Promise.all(
    Array.from({ length: width }, async () => {
      for (const script of left) {
        const callOnce = caller(script);
        while (await callOnce(side));
      }
    }),
  );
}

/** Each caller waits for an answer before its next call, until the time is up. */
async function run({ side, callers }, milliseconds) {
  const latencies = [];
  const before = await side.meter();
  const start = performance.now();
  await Promise.all(
    callers.map(async (callOnce) => {
      for (let at = start; at < start + milliseconds; at = performance.now()) {
        await callOnce(side);
        latencies.push(performance.now() - at);
      }
    }),
  );
  const rate = latencies.length / ((performance.now() - start) / 1000);
  return { rate, latencies, before, after: await side.meter() };
}

export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return (sorted[Math.floor(at)] + sorted[Math.ceil(at)]) / 2;
}

function summarise(runs) {
  const rates = runs.map((one) => one.rate);
  const latencies = runs.flatMap((one) => one.latencies);
  const perCall = (field) =>
    runs.reduce((sum, { before, after }) => sum + after[field] - before[field], 0) /
    latencies.length;
  return {
    callsPerSecond: quantile(rates, 0.5),
    p50Ms: quantile(latencies, 0.5),
    p99Ms: quantile(latencies, 0.99),
    tripsPerCall: perCall("trips"),
    workerdCpuMs: perCall("workerdCpuMs"),
    nodeCpuMs: perCall("nodeCpuMs"),
  };
}

/**
 * A machine's speed drifts by more than the sides differ, so the result is the median of the
 * ratios of neighbouring runs, and the sides take turns to go first.
 */
export async function compare(subject, baseline, { pairs, warmUpPairs, runMs }) {
  const own = [];
  const others = [];
  for (let pair = 0; pair < warmUpPairs + pairs; pair++) {
    if (pair % 2 === 0) own.push(await run(subject, runMs));
    others.push(await run(baseline, runMs));
    if (pair % 2 === 1) own.push(await run(subject, runMs));
  }
  const ratios = own.map(({ rate }, pair) => rate / others[pair].rate).slice(warmUpPairs);
  return {
    ratio: quantile(ratios, 0.5),
    quartiles: [quantile(ratios, 0.25), quantile(ratios, 0.75)],
    subject: summarise(own.slice(warmUpPairs)),
    baseline: summarise(others.slice(warmUpPairs)),
  };
}
