// What the sentence network sees of a token. Each feature is a string, and has a learnt vector if it is a common one.
import { isAddress } from "../forms/addresses.ts";
import { endsInHangul, hasCapital, stopIn, type WordFinder } from "../forms/known-words.ts";

/** The first feature is the word itself, and every token has the same number of features. */
export type FeatureFinder = (form: string) => string[];

export function shapeOf(form: string): string {
  const shape = form
    .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, "x")
    .replace(/\p{Lu}/gu, "X")
    .replace(/\p{N}/gu, "9")
    .replace(/(.)\1\1+/gu, "$1$1");
  return [...shape].slice(0, 6).join("");
}

export function spellingFeatures(form: string): string[] {
  const lower = [...form.toLowerCase()];
  return [`word ${lower.join("")}`, `end ${lower.slice(-3).join("")}`, `shape ${shapeOf(form)}`];
}

/** In Korean an ending of three syllables seldom recurs, and all words have the same shape. */
const syllableFeatures = (form: string): string[] => [
  `word ${form}`,
  `end ${form.slice(-2)}`,
  `last ${form.slice(-1)}`,
];

/** The facts from plain text let a rare abbreviation or opening word act as the common ones of its kind do. */
export function createFeatureFinder(
  { factsOf }: WordFinder,
  withStandIns: (form: string) => string,
  readsSyllables: boolean,
): FeatureFinder {
  return (written) => {
    const form = withStandIns(written);
    const facts = factsOf(form);
    const start = hasCapital(form) ? "X" : "x";
    const ownFeatures = readsSyllables && endsInHangul(form) ? syllableFeatures : spellingFeatures;
    return [
      ...(isAddress(form) ? ["an address", "an address's end", "an address's shape"] : ownFeatures(form)),
      `stop ${stopIn(facts, form)} ${Math.min(form.length, 6) >> 1}`,
      `opens ${facts.opens} ${facts.capitals} ${start}`,
    ];
  };
}
