import { replyonce } from "../../support/command.ts";
import { SEND_TOOL } from "./chat.ts";

/** Adds the hooks to a settings file with the real command. `query` holds its further options. */
export async function connect(file: string, url: string, query: Record<string, string>) {
  const options = Object.entries({ settings: file, url, sendTool: SEND_TOOL, ...query }).map(
    ([name, value]) => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}=${value}`,
  );
  const { code, stderr } = await replyonce(["connect", "claude-code", ...options]);
  if (code !== 0) throw new Error(stderr);
}
