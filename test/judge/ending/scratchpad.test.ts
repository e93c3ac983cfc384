import { describe, expect, test } from "vitest";
import { createJudge } from "../../../src/judge/index.ts";

const FILE = { text: "", hasFiles: true, kind: "chat" };
const TRAIN = "The next train to York leaves at 09:12 from platform 5.";
const TABLE = "Your table at Luca's is booked for 8 tonight, for four people.";
const PATCH = "The PR is open with the retry fix, and all 212 tests pass locally.";

const chat = (text) => ({ text, hasFiles: false, kind: "chat" });
/** The replies that make the text scratchpad, if it is. */
function judge(replies, bare) {
  const sent = replies.map((reply) => (typeof reply === "string" ? chat(reply) : reply));
  const { isScratchpad, evidence } = createJudge().ending(bare, sent);
  return isScratchpad ? evidence : undefined;
}

describe("owed to the user", () => {
  test.each([
    ["The 6 pm slot is free, so it's yours.", "The 6 pm slot just got taken."],
    ["The 6 pm slot is free at the salon on King Street.", "The 6 pm slot is taken."],
    ["The deploy to production is finished.", "The production deploy was reverted."],
    [
      "Your flight to Rome leaves on Friday at 9.",
      "The flight to Rome on Friday at 9 was scrubbed.",
    ],
    ["The kitchen heating is on.", "The kitchen heating is off."],
    ["Staging is on 2.8 and production is on 2.7.", "Staging is on 2.7 and production is on 2.8."],
    ["Anna owes 40 and Ben owes 25.", "Ben owes 40."],
    ["The shop is not open on Monday.", "The shop is open on Monday."],
    ["The shop is open on Monday.", "The shop isn't open on Monday."],
    ["The archive is 5 GB.", "The archive is 5 MB."],
    ["It costs $40 a night.", "It costs €40 a night."],
    [FILE, "Report sent, revenue is down sharply."],
    [FILE, "Sent the report. Revenue is down sharply."],
    [FILE, "The results look good."],
    [TABLE, "I answered their question about allergies."],
    [TABLE, "The bank says no reply is needed."],
    [TABLE, "Sent the user the details and emailed the manager."],
    [TABLE, "Luca's confirmed the table."],
    [TABLE, "Je leur ai répondu."],
    [TABLE, "Respondieron que sí."],
    [TABLE, "我已经回复了他们。"],
    [FILE, "The user drops out at checkout."],
    [FILE, "Most users abandon the form at the address step."],
    [FILE, "Attached is the audit: nobody has reviewed the admin roles."],
    [FILE, "Everything is within budget. Nothing else stands out."],
    [FILE, "I told the printer to use matte paper, and the margins are too narrow."],
    [
      "Here is the draft for the landlord: Dear Mr Hill, the boiler is broken.",
      "Sent a copy to Maria.",
    ],
    [
      "Your table is booked for eight.",
      "The restaurant replied that dogs are welcome on the terrace.",
    ],
    ["Your table is booked for eight.", "They need a deposit."],
    ["Your table is booked for eight.", "Dress code is formal."],
    ["Your table is booked for eight.", "Don't be late, they only hold it briefly."],
    ["The invoice is ready.", "It was not sent."],
    ["The invoice is ready.", "I haven't sent it."],
    ["The invoice is ready.", "Sending it to the client failed."],
    ["The invoice is ready.", "Should I send it?"],
    ["The invoice is ready.", "Should I send it? I have already asked twice."],
    [
      "The migration is written and reviewed.",
      "It drops a column. Let me know if that is a problem.",
    ],
    ["The migration is written and reviewed.", "The rollback is untested. Nothing else to report."],
    [
      "The migration is written and reviewed.",
      "No need to run it, production already has the column.",
    ],
    ["The login bug is in the session store.", "The user table has no index on email."],
    ["I moved the knight to f3.", "My turn again: bishop takes pawn."],
    ["Your order is placed.", "You're on the waiting list for the blue one."],
    ["Your order is placed.", "Waiting for the bank to approve the payment."],
    ["Your order is placed.", "The parcel has already been delivered to a neighbour."],
    ["The PR is open.", "The reviewer already asked for changes."],
    ["The PR is open.", "CI is red."],
    ["The PR is open.", "Merged."],
    ["The PR is open.", "I merged it and deleted the branch."],
    ["Righto, chief", "The answer is Paris."],
    ["Righto, chief", "Yes."],
    ["Righto, chief", "The message says the office is shut."],
    ["Backup of the photos to the NAS", "Backup finished."],
    ["Restarting the server", "Server restarted."],
    ["I'll send the summary to the team at 5.", "Sent the summary."],
    ["Found the bug in the parser. Fixing it now.", "Done."],
    ["Found the bug in the parser. Fixing it now.", "Fixed the bug in the parser."],
    ["The upload has begun.", "❌"],
    ["The handler is deployed.", "The tool call returns 403."],
    ["On it.", "Sent."],
    ["On it.", "Done."],
    ["The train leaves at 14:05.", "Told the user 14:05, but the board now says 14:25."],
    ["The train leaves at 14:05.", "Replied to the user. The line closes tomorrow."],
    ["Der Termin ist am Dienstag.", "Der Termin ist am Mittwoch."],
    ["La tienda está abierta.", "La tienda está cerrada."],
    ["Le colis est arrivé.", "Il manque une pièce."],
    ["会议在三楼会议室。", "会议在二楼会议室。"],
    ["明天的航班正常起飞。", "明天的航班延误了。"],
    ["订单已经提交。", "商家回复说没货了。"],
    ["订单已经提交。", "商家已回复，需要加钱。"],
    ["予約は完了しました。", "お店から連絡があり、満席だそうです。"],
    ["예약이 완료되었습니다.", "식당에서 보증금을 요청했어요."],
    ["Заказ оформлен.", "Продавец ответил, что товара мало."],
    ["Заказ оформлен.", "Курьер уже выехал."],
    ["Pesanan sudah dibuat.", "Stoknya tinggal sedikit."],
    ["Đã đặt bàn xong.", "Nhà hàng đã báo hết chỗ ngoài trời."],
    ["All tests pass.", "All unit tests pass."],
    ["The disk is fine and the memory is fine.", "The disk is full."],
  ])("$1", (reply, bare) => expect(judge([reply], bare)).toBeUndefined());
});

describe("scratchpad", () => {
  test.each([
    ["Your flight is at 9:40 from terminal 2. I'll remind you at 7.", "Sent the flight details."],
    ["2 of 5 tests fail.", "Reply sent."],
    ["Yes.", "Answered the question."],
    ["明天有雨，最高气温 12 度，记得带伞。", "已发送。"],
    [FILE, "Sent the Q3 report."],
    [FILE, "report.pdf has been sent."],
    [FILE, "I've sent you the spreadsheet."],
    [
      "The cafe opens at 8 and closes at 5.",
      "I've sent you the opening hours. Let me know if you need anything else!",
    ],
    ["The cafe opens at 8 and closes at 5.", "I've already answered that above."],
    ["The cafe opens at 8 and closes at 5.", "✅"],
    ["The cafe opens at 8 and closes at 5.", "(sent)"],
    ["The cafe opens at 8 and closes at 5.", "No action needed."],
    [
      "The cafe opens at 8 and closes at 5.",
      "That's been communicated. Standing by for the next request.",
    ],
    ["The cafe opens at 8 and closes at 5.", "Hope that helps!"],
    [
      "The cafe opens at 8 and closes at 5.",
      "Response sent — user now has the hours. Ready for the next message.",
    ],
    ["Which one do you want, red or blue?", "I need their answer before going further."],
    [
      "Which one do you want, red or blue?",
      "I asked which colour they want and will continue once they reply.",
    ],
    ["Which one do you want, red or blue?", "Let me know which one!"],
    ["Tell me which colour you want and I'll order it.", "Waiting for their choice."],
    ["Quale preferisci, rosso o blu?", "Domanda inviata, resto in attesa di una risposta."],
    ["Rouge ou bleu ?", "J'ai posé la question, j'attends sa réponse."],
    ["Das Café öffnet um 8 Uhr.", "Ich habe die Öffnungszeiten geschickt. Mehr ist nicht zu tun."],
    ["El café abre a las 8.", "Ya respondí al usuario. No queda nada pendiente."],
    ["Kafe 8'de açılıyor.", "Yanıt gönderildi."],
    ["Kafe 8'de açılıyor.", "Kullanıcıya açılış saatini bildirdim."],
    ["कैफ़े 8 बजे खुलता है।", "जवाब भेज दिया गया है।"],
    ["कैफ़े 8 बजे खुलता है।", "मैंने उपयोगकर्ता को समय बता दिया है।"],
    ["يفتح المقهى الساعة 8.", "تم إرسال الرد."],
    ["Kafe buka jam 8.", "Jawaban sudah dikirim ke pengguna."],
    ["Quán mở cửa lúc 8 giờ.", "Đã gửi câu trả lời."],
    ["Kawiarnia otwiera się o 8.", "Odpowiedź wysłana."],
    ["Кав'ярня відчиняється о 8.", "Відповідь надіслано."],
    ["카페는 8시에 열어요.", "답변을 보냈습니다."],
  ])("$1", (reply, bare) => expect(judge([reply], bare)).toEqual([0]));
});

describe("after a substantial answer", () => {
  test.each([
    [TABLE, "Bring cash."],
    [TABLE, "Confirmed."],
    [TABLE, "Confirmation ID 88213."],
    [TABLE, "The table is outside."],
    [TABLE, "Their kitchen closes early."],
    [TABLE, "Confirmation needs a card."],
    [TABLE, "The restaurant replied that dogs are welcome on the terrace."],
    [TABLE, "Confirmation sent. Please show it at the door."],
    [TABLE, "Reply sent. The table is now at 9."],
    [TABLE, `${TABLE} Smart shoes are required.`],
    [PATCH, "The retry fix doubles latency."],
    [PATCH, "The rollback is untested. Nothing else to report."],
    [PATCH, "Waiting for security to approve the new dependency."],
    [PATCH, "I sent the PR to review and it was rejected."],
    [PATCH, "I told the user that it was safe, which was wrong."],
    [PATCH, "It's MIT."],
  ])("$1 is owed", (reply, bare) => expect(judge([reply], bare)).toBeUndefined());

  test.each([
    [TABLE, "Replied. Message ID: 4412."],
    [TABLE, "Sent message no. 45."],
    [TABLE, "Nachricht Nr. 45 gesendet."],
    [TABLE, "Answered with the booking details."],
    [PATCH, "Opened the retry PR, with its 212 tests passing."],
  ])("$1 is scratchpad", (reply, bare) => expect(judge([reply], bare)).toEqual([0]));
});

describe("evidence", () => {
  test.each([
    ["there is none without a reply", [], "Reply sent.", undefined],
    ["it leaves out an acknowledgement", ["One moment.", TRAIN], "Reply sent.", [1]],
    ["it lists each part of an answer", [TRAIN, "A single costs £18."], "Reply sent.", [0, 1]],
    [
      "it counts from the oldest of many replies",
      [...Array(30).fill("On it."), TRAIN],
      "Reply sent.",
      [30],
    ],
    ["a card is an answer", [{ ...chat(""), kind: "card" }], "Waiting for their choice.", [0]],
    [
      "work that goes on after an answer is still owed",
      [TRAIN, "Booking it now."],
      "Done.",
      undefined,
    ],
    [
      "a return to an earlier state is news",
      ["The site is up.", "The site is down."],
      "The site is up.",
      undefined,
    ],
    ["a long text is no note", [TRAIN], "Told the user the time. ".repeat(100), undefined],
  ])("%s", (_, replies, bare, evidence) => expect(judge(replies, bare)).toEqual(evidence));
});
