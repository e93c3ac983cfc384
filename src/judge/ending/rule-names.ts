/** What each rule for a turn's bare text found, as the timeline shows it. */
export const ENDING_RULES = {
  "no-answer-yet": "The replies so far were only acknowledgements, promises or progress notes.",
  "repeats-answer": "The answer already holds all that the text says.",
  "later-work": "The agent used another tool after its answer, so the text may report that work.",
  "too-long-for-a-note": "The text is longer than any note.",
  "changed-word": "The text follows the answer but changes a word, so it may be a correction.",
  recap: "The agent had done nothing since it sent its answer, and the text goes over that answer.",
  correction: "The text takes something back.",
  question: "The text asks the user something.",
  "third-party": "The text speaks of someone outside this chat.",
  "speaks-to-user": "The text tells the user something new, and calls them “you”.",
  failure: "The text reports a failure that the answer did not.",
  "new-figure": "The text has a number, a date or an address that the answer did not.",
  "other-subject":
    "A sentence or clause is about neither the conversation nor what the answer said.",
  aside: "The text brings in something more.",
  "outcome-owed": "The last reply said that work was under way, so this may be its outcome.",
  "not-sent": "The text says that something was not sent or not told.",
  "bare-note": "The text says only that the agent has replied, is waiting or has finished.",
  "speaks-of-reply": "The text says that the agent has replied, and what about.",
  restatement: "The text says the answer again in other words.",
  "no-sign-of-a-note": "No rule found the text to be a note, so it is delivered.",
} as const;

export type EndingRuleName = keyof typeof ENDING_RULES;
