import { ReplyonceError, type RouteInput } from "../client/index.ts";
import { RELEASE_DELAY } from "../wording/reasons.ts";
import { routeName } from "./story.ts";
import { clientOf, remoteCommand, type TargetOptions } from "./target.ts";
import { printJson, printLines } from "./terminal.ts";

interface ReleaseOptions extends TargetOptions {
  channelType?: string;
  platformId?: string;
  threadId?: string;
  force?: boolean;
}

function routeOf({ channelType, platformId, threadId }: ReleaseOptions): RouteInput | undefined {
  if ((channelType ?? platformId ?? threadId) === undefined) return undefined;
  if (channelType && platformId) return { channelType, platformId, threadId };
  throw new Error("A route needs both --channel-type and --platform-id.");
}

/** Where the service's refusal is about a field, the command's user needs the options' names. */
function nameOptions(error: unknown, to: RouteInput | undefined): never {
  if (!(error instanceof ReplyonceError)) throw error;
  if (error.errors.some(({ pointer }) => pointer === "/to")) {
    throw new Error(
      to
        ? "A message is sent again only to its own chat. Leave out --channel-type and --platform-id."
        : "This text has no chat. Name one with --channel-type and --platform-id.",
    );
  }
  if (error.code === "made-good") {
    throw new Error(`${error.message} To send a second copy, add --force.`);
  }
  if (error.code === "not-found") {
    throw new Error(`${error.message} "replyonce timeline" shows what can be sent.`);
  }
  throw error;
}

export const release = remoteCommand("release")
  .description("Put a withheld text or a failed message in the outbox, for its host to send")
  .argument("<session>", "the session's name")
  .argument("<id>", "the text's or the message's id, as the timeline shows it")
  .option("--channel-type <type>", "where to send it, if it had no route or should take another")
  .option("--platform-id <id>", "the chat on that channel")
  .option("--thread-id <id>", "the thread in that chat")
  .option("--force", "send it even if a later message has made it good")
  .action(async (session: string, id: string, options: ReleaseOptions) => {
    const to = routeOf(options);
    const answer = await clientOf(options)
      .release({ session, id, to, force: options.force, viaOutbox: true })
      .catch((error) => nameOptions(error, to));
    if (options.json) return printJson(answer);

    const { delivery, replayed } = answer;
    const done = replayed ? "Already released" : "Released";
    printLines([
      `${done} as message ${delivery.id}, to ${routeName(delivery.to)}.`,
      delivery.state === "pending"
        ? `replyonce sends nothing itself. ${RELEASE_DELAY}`
        : `Its state is ${delivery.state}.`,
    ]);
  });
