import type { Client } from "../client/index.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines } from "./terminal.ts";

interface EraseOptions extends TargetOptions {
  session?: string;
  channelType?: string;
  platformId?: string;
}

/** Returns how many sessions it erased something from. */
async function eraseChosen(client: Client, options: EraseOptions): Promise<number> {
  const { session, channelType, platformId } = options;
  if (session && !channelType && !platformId)
    return Number((await client.erase({ session })).erased);
  if (!session && channelType && platformId) {
    return (await client.eraseChat({ channelType, platformId })).sessions;
  }
  throw new Error("Name a chat, with --channel-type and --platform-id, or else a --session.");
}

export const erase = remoteCommand("erase")
  .description("Erase everything of one chat or one session, for good, even what is not yet sent")
  .option("--channel-type <type>", "the chat's channel, such as telegram")
  .option("--platform-id <id>", "the chat on that channel, with all its threads")
  .option("--session <name>", "a whole session, in place of a chat")
  .action(async (options: EraseOptions) => {
    const sessions = await eraseChosen(clientOf(options), options);
    if (options.json) return printJson({ sessions });
    if (sessions === 0) {
      throw new Error('Nothing is stored under exactly that name. See "replyonce sessions".');
    }
    const where = `${sessions} ${sessions === 1 ? "session" : "sessions"}`;
    printLines([options.session ? "Erased the session." : `Erased the chat from ${where}.`]);
  });
