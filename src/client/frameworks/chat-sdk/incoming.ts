// The Chat SDK's messages and clicks, as the bot's `Incoming`.
import type { ActionEvent, Attachment, Author, Message } from "chat";
import type { Incoming } from "../../index.ts";

/**
 * A click on a card's button, or a choice in its menu.
 *
 * @example
 * if (click.actionId === "approve") await turn.edit(click.messageId, "Approved.");
 */
export interface Click {
  actionId: string;
  value?: string;
  /** The platform's id of the card, for `turn.edit`. */
  messageId: string;
}

/**
 * The click that a turn's message stands for, if it is one.
 *
 * @example
 * const approvals = turn.messages.filter((message) => clickOf(message)?.actionId === "approve");
 */
export function clickOf({ data }: Incoming): Click | undefined {
  return Object(data).click;
}

export function fromMessage(message: Message): Incoming {
  // The plain text of a link is only its label.
  const urls = message.links.map(({ url }) => url).filter((url) => !message.text.includes(url));
  return {
    id: message.id,
    chat: message.threadId,
    text: [message.text, ...urls].join("\n"),
    author: authorOf(message.author),
    files: message.attachments.map(fileOf),
    data: { isMention: message.isMention === true },
  };
}

/** An edit keeps its message's id, so the service would take it for one that it has answered. */
export async function fromEdit(message: Message): Promise<Incoming> {
  const id = await idFor("edit", [message.id, message.metadata.editedAt, message.text]);
  return { ...fromMessage(message), id };
}

/** Every click on one button of one card has the same id, whoever clicks, and so gets one turn. */
export async function fromClick(event: ActionEvent): Promise<Incoming> {
  const { actionId, value, messageId, threadId, user } = event;
  return {
    id: await idFor("click", [threadId, messageId, actionId, value]),
    chat: threadId,
    text: `Clicked ${JSON.stringify(actionId)}${value ? `: ${JSON.stringify(value)}` : ""}`,
    author: authorOf(user),
    data: { click: { actionId, messageId, ...(value === undefined ? {} : { value }) } },
  };
}

function authorOf({ userId, fullName, userName, isBot }: Author): Incoming["author"] {
  return { id: userId, name: fullName || userName, isBot: isBot === true };
}

/** An inbox stores JSON, so the bytes stay with the platform until `download` fetches them. */
function fileOf({ data, fetchData, ...file }: Attachment): { name: string } {
  return { ...JSON.parse(JSON.stringify(file)), name: file.name ?? file.type };
}

/** A digest, because a button's value can be longer than an id may be. */
async function idFor(kind: string, facts: unknown[]): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(facts));
  const digest = new DataView(await crypto.subtle.digest("SHA-256", bytes));
  return `${kind}-${digest.getBigUint64(0).toString(36)}${digest.getBigUint64(8).toString(36)}`;
}
