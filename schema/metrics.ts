// A tenant's figures, and their spelling in Prometheus's text format, version 0.0.4.
import type { AttentionCounts } from "./attention.ts";
import { attentionKinds } from "./constants.ts";
import type { ReceiverStatus } from "./receiver.ts";

export const METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

export interface Metrics {
  tenant: string;
  sessions: number;
  counts: Record<string, number>;
  attention: AttentionCounts;
  pendingMessages: number;
  owedResults: number;
  receiver: ReceiverStatus;
}

type Sample = [labels: Record<string, string>, value: number];

/** All are gauges. Erasing a session lowers its tenant's counts, which a counter must never do. */
export function metricsText(metrics: Metrics): string {
  function gauge(name: string, help: string, samples: Sample[]): string[] {
    return [
      `# HELP ${name} ${help}`,
      `# TYPE ${name} gauge`,
      ...samples.map(
        ([own, value]) => `${name}{${spell({ tenant: metrics.tenant, ...own })}} ${value}`,
      ),
    ];
  }
  const byKind = attentionKinds.map((kind): Sample => [{ kind }, metrics.attention[kind] ?? 0]);
  const byReason = Object.entries(metrics.counts).map(([reason, n]): Sample => [{ reason }, n]);
  const lines = [
    gauge("replyonce_attention_items", "Places where a user may be missing something.", byKind),
    gauge("replyonce_pending_messages", "Rows with no receipt yet.", [
      [{}, metrics.pendingMessages],
    ]),
    gauge("replyonce_owed_results", "Results that are held, or announced and not yet told.", [
      [{}, metrics.owedResults],
    ]),
    gauge("replyonce_waiting_events", "Pushed events that the receiver has yet to take.", [
      [{}, metrics.receiver.waiting],
    ]),
    gauge("replyonce_dropped_events", "Pushed events that grew too old before they were taken.", [
      [{}, metrics.receiver.dropped],
    ]),
    gauge("replyonce_receiver_stopped", "1 while the receiver of pushed events is given up on.", [
      [{}, Number(metrics.receiver.state === "stopped")],
    ]),
    gauge("replyonce_sessions", "Sessions that are stored.", [[{}, metrics.sessions]]),
    gauge("replyonce_decisions", "Decisions in the sessions that are stored.", byReason),
  ];
  return `${lines.flat().join("\n")}\n`;
}

function spell(labels: Record<string, string>): string {
  const escaped = (value: string): string =>
    value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(value)}"`)
    .join(",");
}
