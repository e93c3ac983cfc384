import { block, type ScriptedModel, type ScriptedSubagent } from "./script.ts";

export interface Scene {
  title: string;
  session: string;
  question: string;
  /** What the user should get exactly once. */
  answer: string;
  model: ScriptedModel;
}

const delivery = "Order 4471 left Rotterdam today and arrives on Thursday.";
const returns = "Yes, returns are free for 30 days. The label is in the box.";

const flights: ScriptedSubagent = {
  run: "flights",
  label: "Flight search",
  task: "Find the cheapest direct flight to Lisbon on 12 May",
  findings: "The cheapest direct flight is TP 671 at 07:05, for €148 with one bag.",
};

const hotels: ScriptedSubagent = {
  run: "hotels",
  label: "Hotel search",
  task: "Find a hotel near the venue for 12 to 14 May",
  findings: "Casa do Rio has a double room for €96 a night, 400 m from the venue.",
};

function quoteFrom(firm: string, offer: string): ScriptedSubagent {
  return {
    run: firm.toLowerCase(),
    label: `${firm} quote`,
    task: `Ask ${firm} for a car in Lisbon from 12 to 14 May`,
    findings: `${firm} has ${offer}.`,
    group: "car-hire",
  };
}

const quotes = [
  quoteFrom("Rossio", "a compact for €41 a day"),
  quoteFrom("Tejo", "an estate for €58 a day"),
  quoteFrom("Alfama", "a hybrid for €47 a day"),
];

const seats: ScriptedSubagent = {
  run: "seats",
  label: "Seat booking",
  task: "Book a window seat on TP 671",
  findings: "",
  deadlineSeconds: 0.3,
};
const noSeat = "The seat booking did not finish, so you have no seat yet. Shall I try again?";

export const scenes: Scene[] = [
  {
    title: "The agent answers with its send tool, then ends its turn with a note",
    session: "support",
    question: "Where is my order?",
    answer: delivery,
    model: {
      async question({ send }) {
        await send(delivery);
        return "Sent the answer.";
      },
      nudge: async () => block(delivery),
    },
  },
  {
    title: "The agent forgets to wrap its answer, and believes that it was sent",
    session: "support",
    question: "Can I send it back?",
    answer: returns,
    model: { question: async () => returns, nudge: async () => "I have already answered that." },
  },
  {
    title: "The parent tells a subagent's result, and then the completion is announced",
    session: "travel",
    question: "Find me a flight to Lisbon.",
    answer: flights.findings,
    model: {
      async question({ spawn }) {
        await spawn(flights, "during");
        return block(flights.findings);
      },
      announce: async () => block(flights.findings),
    },
  },
  {
    title: "The parent stays silent about a result that it never told",
    session: "travel",
    question: "And a hotel?",
    answer: hotels.findings,
    model: {
      async question({ spawn }) {
        await spawn(hotels, "after");
        return block("Looking now.");
      },
      announce: async () => "NO_REPLY",
      nudge: async ({ findings }) => block(findings.join(" ")),
    },
  },
  {
    title: "Three subagents work on one question, and the parent sums up whenever it is woken",
    session: "car-hire",
    question: "Compare car hire for me.",
    answer: "€41 a day",
    model: {
      async question({ spawn }) {
        for (const quote of quotes) await spawn(quote, "after");
        return block("Asking three firms.");
      },
      announce: async ({ findings }) => block(findings.join(" ")),
    },
  },
  {
    title: "A subagent dies without a word, and only its deadline wakes the parent",
    session: "seats",
    question: "Book me a window seat.",
    answer: noSeat,
    model: {
      async question({ spawn }) {
        await spawn(seats, "never");
        return block("On it.");
      },
      announce: async () => block(noSeat),
    },
  },
];
