import { LANGUAGES } from "../languages/index.ts";
import { type Rewrite, rewrite } from "./normalise.ts";

const BY_LANGUAGE = LANGUAGES.flatMap((language) => language.rewrites ?? []);
const PRIMES = new Map(Object.entries({ "'": "′", '"': "″", "′′": "″" }));
const MONTHS = "jan feb march apr may june july aug sep oct nov dec".split(" ");

/** Each group of rewrites runs only on a sentence that matches its first pattern. Most match none. */
const GROUPS: readonly (readonly [RegExp, readonly Rewrite[]])[] = [
  [
    /\d['"′]/,
    // After a digit, a quotation mark that closes nothing is feet or inches.
    [[/(?<!\w)(?:"[^"]*"|'[^']*')|(?<=\d)(?:"|'(?!s)|′′)/g, (mark) => PRIMES.get(mark) ?? mark]],
  ],
  [/°/, [[/°(?=[CF]\b)/g, " "]]],
  [
    /[$€£¥₹₩]|EUR|GBP/,
    [
      [/\bEUR\b ?/g, "€"],
      [/\bGBP\b ?/g, "£"],
      [/(([$€£¥₹₩])\d[\d.,]{0,12}-)\2/g, "$1"],
      // An accountant's brackets are a minus sign.
      [/([:|] )\(([$€£¥₹₩][\d.,]+)\)/g, "$1-$2"],
      // "$40" becomes "40 $", which "40 dollars" is too.
      [/([$€£¥₹₩]) ?(\d+(?:[.,]\d+)*k?)/g, "$2$1 "],
      [/(?<=\d)[.,]00(?= ?[$€£¥₹₩])/g, ""],
    ],
  ],
  [
    /\d[-k万千만천]|\d 万/,
    [
      [/\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)(?![\w-])/g, spellDate],
      [/(?<![\w.,])(\d{1,4}(?:\.\d\d?)?)k(?=[$€£])/g, (_, thousands) => total("0", thousands)],
      [
        /(?<![\d.,])(\d{1,4}(?:\.\d\d?)?) ?[万만](?:(\d)[千천])?(?!\d)/g,
        (_, myriads, thousands) => total(myriads, thousands),
      ],
    ],
  ],
];

/** Gives an amount, a date or a contraction one spelling: "EUR 1200.00" becomes "1200€". */
export function respell(plain: string): string {
  let text = plain;
  for (const [sign, group] of GROUPS) if (sign.test(text)) text = rewrite(text, group);
  return rewrite(text, BY_LANGUAGE);
}

function spellDate(_: string, year = "", month = "", day = ""): string {
  return `${Number(day)} ${MONTHS[Number(month) - 1]} ${year}`;
}

function total(myriads = "0", thousands = "0"): string {
  return `${Math.round(Number(myriads) * 10_000 + Number(thousands) * 1_000)}`;
}
