// A bot in one process, which is compiled against the installed package alone.
import { type BotOptions, createBot, openService, type ServiceOptions } from "replyonce";

export async function start({ respond, post }: Pick<BotOptions, "respond" | "post">) {
  const service = await openService({ data: ".replyonce", judge: async () => "UNSURE" });
  return createBot({ ...service, name: "shop", channel: "mychat", respond, post });
}

/** A type that had decayed to `any` would let these through. */
export const mistakes: ServiceOptions[] = [
  // @ts-expect-error: no such policy
  { policy: { bareText: "shout" } },
  // @ts-expect-error: a judge needs a model
  { judge: { url: "" } },
];
