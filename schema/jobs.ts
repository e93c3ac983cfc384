/** The cron triggers of `wrangler.toml`. The Worker tells its scheduled jobs apart by them. */
export const crons = { push: "* * * * *", retention: "*/15 * * * *" } as const;

export type CronJob = keyof typeof crons;

/** What Cloudflare's free plan allows one run. A trip to the database is a subrequest too. */
const FREE_SUBREQUESTS = 50;

/** How many subrequests one run of a job may make. `wrangler.toml` can raise it for a paid plan. */
export function subrequestsOf({ SUBREQUESTS }: { SUBREQUESTS?: number | string }): number {
  return Math.max(FREE_SUBREQUESTS, Number(SUBREQUESTS) || 0);
}
