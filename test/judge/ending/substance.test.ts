import { describe, expect, test } from "vitest";
import { createJudge } from "../../../src/judge/index.ts";

const { hasSubstance, saysNothingIsNew } = createJudge();

describe("hasSubstance", () => {
  test.each([
    "",
    "👍",
    "Done.",
    "All set!",
    "Delivered (#7).",
    "Anything else I can do for you?",
    "Done! Is there anything else you would like me to look into today?",
    "The search has finished.",
    "The background research task is complete. Let me know if you need anything else.",
    "One moment, I'm still checking.",
    "Feel free to reach out if you have further questions.",
    "Let me know if you would like a deeper comparison of other models.",
    "Glad I could help, enjoy your evening!",
    "Sag Bescheid, wenn du noch etwas brauchst.",
    "Avísame si necesitas cualquier otra cosa.",
    "N'hésitez pas si vous avez d'autres questions.",
    "Erledigt. Kann ich sonst noch etwas für dich tun?",
    "Listo, ya terminé. ¿Necesitas algo más?",
    "Готово. Что-нибудь ещё?",
    "完成了，还有什么需要吗？",
    "完了しました。他に何かありますか？",
    "Kész vagyok. Segíthetek még valamiben?",
  ])("%j reports nothing", (text) => expect(hasSubstance(text, "")).toBe(false));

  test.each([
    "About 9 euros a month.",
    "The pump is quiet, cheap and easy to clean, so let me know if you want it.",
    "Done: 45 watts.",
    "Done. The webhook handler leaks database connections.",
    "Die Pumpe ist sparsam und läuft leise.",
    "水泵很省电，运行也很安静。",
    "A szivattyú csendes és keveset fogyaszt.",
    "The pump draws 45 watts, shall I order it?",
  ])("%j may be a report", (text) => expect(hasSubstance(text, "")).toBe(true));

  test("the words of the task do not count", () => {
    const text = "That was the 2024 pond pump comparison.";
    expect(hasSubstance(text, "")).toBe(true);
    expect(hasSubstance(text, "2024 pond pump comparison")).toBe(false);
  });
});

describe("saysNothingIsNew", () => {
  test.each([
    "That matches what I already reported. Nothing new.",
    "Already reported above.",
    "That result was already delivered above.",
    "Résultat déjà transmis.",
    "Nothing new here.",
    "I already told you the result, so no further action is needed.",
    "The subagent's findings are the same as what I sent earlier.",
    "That was just the background task finishing, already covered.",
    "Das habe ich bereits gemeldet. Nichts Neues.",
    "Nada nuevo, ya lo expliqué arriba.",
    "Ничего нового, я уже сообщил результат.",
    "已经汇报过了，没有新内容。",
  ])("%j is only that", (text) => expect(saysNothingIsNew(text)).toBe(true));

  test.each([
    "",
    "Done.",
    "The pump is fine.",
    "Nothing new, but the pump has been recalled.",
    "Nothing new. The warranty has lapsed.",
    "I already reported that. It costs 12 euros now.",
    "I already told the landlord.",
    "I already told the admin.",
    "我已经通知了管理员。",
    "I already sent the complaint to Marek.",
    "The parcel was already delivered.",
    "I have not reported that above.",
    "I already reported that, sorry, it was wrong.",
    "Nothing new. Shall I order it?",
  ])("%j says more", (text) => expect(saysNothingIsNew(text)).toBe(false));
});
