/** The names of the lists in the `chat` section of a language. */
export type ChatCue =
  // Who is spoken of.
  | "self" // The speaker: "I".
  | "you" // The reader, spoken to: "your".
  | "user" // The reader, spoken of: "the user".
  | "them" // A pronoun that may stand for the reader or for someone else.
  | "customer" // A third party, unless the agent serves them in this very chat.
  | "thirdParty" // Someone outside this chat, or a way to reach them: "landlord", "phoned".
  | "toward" // Stands before the other end of a message: "to", "from".
  | "postposition" // Stands after it: "に", "को".
  // What was done in a conversation.
  | "answered" // What one does for the person who asked: "replied", "explained".
  | "explained" // Those of the verbs above whose object is never a person.
  | "told" // What one may do to anyone: "notified", "asked".
  | "sent" // Something was handed over: "sent", "attached".
  | "waiting" // "Waiting for".
  | "answer" // What may be the agent's own reply: "answer", "summary".
  | "thisChat" // What can only be that reply, or its place: "my message", "in this thread".
  | "message" // Anything else that is said: "request", "confirmation".
  | "platform" // A chat service, whose name is not a person's: "Telegram".
  | "messageId" // Stands before a message's number: "message", "id".
  // Where the work stands.
  | "acknowledgement" // The request was heard: "got it".
  | "promise" // The speaker will do something: "I'll".
  | "working" // Work is under way: "one moment", "so far".
  | "request" // The next move is the reader's: "tell me".
  | "signOff" // Opens a sign-off that asks for nothing: "feel free", "glad to help".
  | "done" // Work is over: "finished".
  | "closing" // There is no more to say: "nothing further".
  | "memo" // What an agent says only to itself: "note to self", "ending my turn".
  // Whether something is old or new.
  | "earlier" // Points back: "already".
  | "recap" // Announces a repeat: "in short".
  | "oldNews" // A result adds nothing, or is a helper's late notice: "nothing new", "same result".
  | "correction" // Takes something back: "actually", "sorry".
  | "aside" // Brings in something more: "but", "by the way".
  | "failure" // Something went wrong: "failed", "sold out".
  | "figure" // Days, months and numbers in words.
  // Grammar.
  | "negation" // Has no list here: it is the reader's, outside any phrase of these lists.
  | "common" // Words that say nothing by themselves: "of", "this".
  | "lookalike" // Ordinary phrases that hold a listed one without meaning it: "waiting list".
  | "capitalisedNouns"; // Shows that a sentence is German, where a capital does not mark a name.
