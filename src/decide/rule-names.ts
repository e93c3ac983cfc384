// The rules that decide from a model's verdict or from facts, each in a sentence for the timeline.
// The rules that read wording are in src/judge/rule-names.ts.
export const modelRules: Record<string, string> = {
  "model-needed": "The model as judge said NEEDED: the chat's readers would miss this text.",
  "model-not-needed": "The model as judge said NOT_NEEDED: the replies leave nothing to miss.",
  "model-not-told": "The model as judge said NOT_TOLD: no reply gave the user this result.",
  "model-told": "The model as judge said TOLD: the replies gave the user this result.",
  "model-unsure": "The model as judge said UNSURE, so the user is taken to need it.",
};

export const factRules: Record<string, string> = {
  "answered-when-asked": "The parent was asked for this result again, and gave a real answer.",
  "any-reply": "The policy takes any reply of the round for its answer.",
  apology: "The turn failed, and the chat had had no apology since its last good turn.",
  "beside-block": "The turn addressed its reply in a block, so the text around it is a note.",
  "beside-echo": "The agent had copied a prompt from replyonce, and only the rest was sent.",
  "beside-token": "The text came with a silent token, and the policy keeps such text private.",
  "declared-final": "The agent had marked an earlier message of the round as its final answer.",
  fallback: "The parent did not tell the result, so replyonce sent a fallback.",
  "names-the-run": "A reply that was sent after the run failed names that run.",
  "not-judged": "The call had more text than one call may judge, so this went out unjudged.",
  "nothing-new": "Every result of the round was told before it, and the text only says so.",
  "only-result-of-round": "The round had nothing else to answer, and it gave a real answer.",
  released: "An operator sent the findings, or the failed reply that told them.",
  "repeats-told-result": "The text repeats what this chat was already told of the result.",
  "repeats-topic": "The text is the same as the latest of its topic, within its quiet time.",
  "reports-the-failure": "A reply that was sent after the run failed had already said so.",
  "same-as-latest": "The message is the same as the round's latest reply to this chat.",
  "same-card": "The round has already sent an equal card or question to this chat.",
  "sent-before-failure": "The agent started over after a failed send, and this part had arrived.",
  "sent-by-earlier-try": "An earlier try at this turn had already sent this.",
  twin: "Another round has already answered the same message.",
  window: "The latest reply shares 60 characters with the findings.",
};
