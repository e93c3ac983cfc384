// When the reply that told a result fails, the service announces that result again at once. A chat
// that takes nothing, as when its user has blocked the bot, would keep the model running for ever.

/** The wait after each failure. All are under 60, when the outbox offers it to other replicas. */
const WAITS_SECONDS = [0, 2, 4, 8, 16, 32];

/**
 * How long to wait before a result's next turn. Undefined where it gets no more: the outbox then
 * abandons it, which puts it on the attention list.
 */
export function waitAfter(failures: number): number | undefined {
  return failures === 0 ? 0 : WAITS_SECONDS[failures - 1];
}
