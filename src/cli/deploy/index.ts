// `npm run deploy`. It needs wrangler and the sources, so it runs from a checkout.
import { Command, Option } from "commander";
import { variablesOf } from "../../../schema/settings.ts";
import { printFailure } from "../terminal.ts";
import { secretsOf } from "./secrets.ts";
import { deploy } from "./steps.ts";

const dryRun = new Option("--dry-run", "check the settings and build, offline, and change nothing")
  // If the flag is typed without `--` before it, npm keeps the flag and sets this variable instead.
  .env("npm_config_dry_run");

await new Command("npm run deploy --")
  .description("Check the environment's settings, migrate the database, and deploy to Cloudflare")
  .addOption(dryRun)
  .action((options) => deploy(secretsOf(variablesOf(process.env)), options))
  .parseAsync()
  .catch(printFailure);
