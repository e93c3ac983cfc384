/** The cron triggers of `wrangler.toml`. The Worker tells its scheduled jobs apart by them. */
export const crons = { push: "* * * * *", retention: "*/15 * * * *" } as const;

export type CronJob = keyof typeof crons;
