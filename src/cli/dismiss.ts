import { Option } from "commander";
import type { AttentionKind } from "../../schema/attention.ts";
import { attentionKinds } from "../../schema/constants.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines } from "./terminal.ts";

const kindOption = new Option("--kind <kind>", "where two of the session's items share the id");

export const dismiss = remoteCommand("dismiss")
  .description("Take an item off the attention list. Its record stays in the timeline")
  .argument("<session>", "the session's name")
  .argument("<id>", "the item's id, as `attention` shows it")
  .addOption(kindOption.choices(attentionKinds))
  .action(
    async (session: string, id: string, options: TargetOptions & { kind?: AttentionKind }) => {
      const answer = await clientOf(options).dismiss({ session, id, kind: options.kind });
      if (options.json) return printJson(answer);
      if (!answer.dismissed)
        throw new Error("That session has no such item on the attention list.");
      printLines(["Dismissed."]);
    },
  );
