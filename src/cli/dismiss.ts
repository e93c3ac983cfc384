import type { AttentionKind } from "../../schema/attention.ts";
import { changedSince } from "../wording/attention.ts";
import { kindOption } from "./options.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines } from "./terminal.ts";

interface DismissOptions extends TargetOptions {
  kind?: AttentionKind;
  undo?: boolean;
}

export const dismiss = remoteCommand("dismiss")
  .description("Take an item off the attention list. The timeline keeps a record of it")
  .argument("<session>", "the session's name")
  .argument("<id>", "the item's id, as `attention` shows it")
  .addOption(kindOption("only if it is still of this kind"))
  .option("--undo", "put a dismissed item back")
  .action(async (session: string, id: string, options: DismissOptions) => {
    const { kind, undo } = options;
    const answer = await clientOf(options).dismiss({ session, id, kind, undo });
    if (options.json) return printJson(answer);

    const { dismissed, listed } = answer;
    if (undo && listed) return printLines(["It is on the attention list again."]);
    if (undo) throw new Error("That session has no such dismissed item, or it has been made good.");
    if (dismissed) return printLines(["Dismissed. To put it back, add --undo."]);
    if (listed) throw new Error(changedSince(listed.kind));
    throw new Error("That session has no such item on the attention list.");
  });
