#!/usr/bin/env node
// A command imports what is heavy only when it runs, so that the others start at once.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packagePath } from "../local/paths.ts";
import { attention } from "./attention.ts";
import { connect } from "./connect.ts";
import { demo } from "./demo.ts";
import { dismiss } from "./dismiss.ts";
import { doctor } from "./doctor.ts";
import { erase } from "./erase.ts";
import { keys } from "./keys.ts";
import { migrate } from "./migrate.ts";
import { receiver } from "./receiver.ts";
import { release } from "./release.ts";
import { serve } from "./serve.ts";
import { sessions } from "./sessions.ts";
import { stats } from "./stats.ts";
import { printFailure } from "./terminal.ts";
import { timeline } from "./timeline.ts";

const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));

const program = new Command("replyonce")
  .description(description)
  .version(version)
  // Without this, a session named "-Vote" would be read as the program's own option -V.
  .enablePositionalOptions()
  .configureOutput({ outputError: (message) => printFailure(message.replace(/^error: /, "")) });

const commands = [
  serve,
  connect,
  demo,
  keys,
  migrate,
  attention,
  sessions,
  timeline,
  stats,
  release,
  dismiss,
  erase,
  receiver,
  doctor,
];
for (const command of commands) program.addCommand(command.copyInheritedSettings(program));

await program.parseAsync().catch(printFailure);
