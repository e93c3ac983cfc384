export const RESULTS = [
  "Lisbon has direct flights for 212 euros, leaving on Friday at 07:40.",
  "The harbour hotel in Porto costs 96 euros a night, with breakfast included.",
  "Seville expects 34 degrees and no rain during the whole weekend.",
];
export const COMBINED = RESULTS.join("\n");
