import { expect, test } from "vitest";
import { ENDING_RULES } from "../../../src/judge/ending/rule-names.ts";
import { RULES } from "../../../src/judge/ending/rules.ts";
import { createJudge } from "../../../src/judge/index.ts";

const ORDER = "Your order arrives on Thursday between 9 and 12.";
const LEAK = "The leak under the sink is urgent, so the landlord has to repair it.";

const endingWith = (sendWasLast, bare, ...replies) =>
  createJudge().ending(
    bare,
    replies.map((text) => ({ text, kind: "chat", hasFiles: false })),
    sendWasLast,
  );
const ending = (...texts) => endingWith(undefined, ...texts);
const SEND_WAS_LAST = { "later-work": false, recap: true };

const EXAMPLES = [
  ["no-answer-yet", "Done.", "On it."],
  ["repeats-answer", "Your order arrives on **Thursday** between 9 and 12.", ORDER],
  ["later-work", "Sent.", ORDER],
  ["too-long-for-a-note", `${"Reply sent. ".repeat(130)}The parcel is lost.`, ORDER],
  ["changed-word", "Your order arrives by Thursday between 9 and 12.", ORDER],
  ["recap", "Sink leak: urgent repair, landlord's job.", LEAK],
  ["correction", "Told the user the window, which was wrong.", ORDER],
  ["question", "Replied to the user. Should I send it again?", ORDER],
  ["third-party", "Told the courier, and let the user know.", ORDER],
  ["speaks-to-user", "Replied; please keep your passport ready.", ORDER],
  ["failure", "Reply sent, payment declined.", ORDER],
  ["new-figure", "Reply sent. The order arrives on Friday.", ORDER],
  ["other-subject", "Replied to the user. Stairs cost extra.", ORDER],
  ["aside", "Replied, with one caveat.", ORDER],
  ["outcome-owed", "Done.", ORDER, "Changing the address now."],
  ["not-sent", "It was not sent.", ORDER],
  ["bare-note", "Sent (message 4412).", ORDER],
  ["speaks-of-reply", "Explained the delivery window.", ORDER],
  ["restatement", "So the order comes on Thursday.", ORDER],
  ["no-sign-of-a-note", "I flagged the payment as suspicious.", ORDER],
];

test.each(EXAMPLES)("%s decides: %s", (rule, bare, ...replies) => {
  expect(endingWith(SEND_WAS_LAST[rule], bare, ...replies).rule).toBe(rule);
});

test("every rule has a sentence and an example, in the order in which the rules apply", () => {
  const names = [...RULES.map(({ name }) => name), "no-sign-of-a-note"];
  expect(Object.keys(ENDING_RULES)).toEqual(names);
  expect(EXAMPLES.map(([name]) => name)).toEqual(names);
});

test.each([
  [LEAK, "Told the landlord about the leak."],
  [LEAK, "Reported the leak."],
  [LEAK, "Messaged him about it."],
  [LEAK, "Waiting for his reply."],
  [LEAK, "Sent a message to the super."],
  [LEAK, "The super replied that it can wait."],
  [LEAK, "Told Marek about the leak."],
  [ORDER, "Sent the refund to the old card."],
  [ORDER, "Waiting for a reply on the permit."],
  [ORDER, "They asked for a signature."],
  [ORDER, "Waiting for customs clearance on the other parcel."],
  [ORDER, "Replied to the user. Sent a copy to Maria."],
  [ORDER, "Habe den Verkäufer wegen der falschen Farbe angeschrieben."],
  [ORDER, "Message envoyé à la concierge."],
  [ORDER, "Esperando la respuesta de la aduana."],
  [ORDER, "Отправил сообщение Ирине."],
  [ORDER, "已给小王发送消息。"],
  [ORDER, "Habe Lisa geantwortet."],
  [ORDER, "Ответил дежурному."],
  [ORDER, "部長に説明しておきました。"],
  [ORDER, "राहुल को जवाब दे दिया।"],
  [ORDER, "税関からの返事を待っています。"],
])("what concerns a third party is news: $1", (answer, bare) => {
  expect(ending(bare, answer).isScratchpad).toBe(false);
});

test.each([
  "Told the user, and messaged the groundsman.",
  "Told the user. Notified the vicar.",
  "Told the user the date. The parcel was crushed.",
  "Told the user, and it bounced.",
  "Replied to the user. I flagged the payment as suspicious.",
  "Answered the user's question. I paid the import duty. Nothing further.",
  "The branch has since merged itself. Ending my turn.",
  "Awaiting the consulate's reply on the visa. Nothing else pending.",
  "Sent the customer a voucher.",
])("a note does not hide the news beside it: %s", (bare) => {
  expect(ending(bare, ORDER).isScratchpad).toBe(false);
});

test.each([
  "The user's question has been answered.",
  "Declined the user's request and offered a safe alternative.",
  "Reported the outcome to the user.",
  "Told the user why it failed.",
  "Customer inquiry answered.",
  "The window is in my reply above.",
  "Sent via Telegram (message 4412).",
  "Replied in Telegram (message 4412).",
])("ties to this chat outweigh a weak sign of news: %s", (bare) => {
  expect(ending(bare, ORDER).isScratchpad).toBe(true);
});

test("however long the replies are, only their starts are read for signs", () => {
  const long = `${"The order is packed and ready. ".repeat(2000)}The code is 7731.`;
  expect(ending("Reply sent with code 7731.", long).rule).toBe("new-figure");
});
