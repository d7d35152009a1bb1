// What the sentence network sees of a token. Each feature is a string, and has a learnt vector if it is a common one.
import { isAddress } from "../forms/addresses.ts";
import { hasCapital, stopIn, type WordFinder } from "../forms/known-words.ts";
import { byUnit } from "../forms/memo.ts";

/** The first feature is the word itself, and every token has the same number of features. */
export type FeatureFinder = (form: string) => string[];

const MAX_SHAPE_LENGTH = 6;
const SHAPES: readonly [symbol: string, members: RegExp][] = [
  ["x", /[\p{Ll}\p{Lo}\p{M}]/u],
  ["X", /\p{Lu}/u],
  ["9", /\p{N}/u],
];
const classOf = (character: string): number => 1 + SHAPES.findIndex(([, members]) => members.test(character));
const classOfUnit = byUnit(classOf);

/** A run of small letters is x, a capital X and a digit 9. Any other character is itself. None comes thrice in a row. */
export function shapeOf(form: string): string {
  let shape = "";
  let last = "";
  for (let at = 0, length = 0, repeats = 0; at < form.length && length < MAX_SHAPE_LENGTH; ) {
    const point = form.codePointAt(at) as number;
    const own = point > 0xffff ? classOf(String.fromCodePoint(point)) : classOfUnit(point);
    const symbol = own > 0 ? SHAPES[own - 1][0] : String.fromCodePoint(point);
    at += point > 0xffff ? 2 : 1;
    repeats = symbol === last ? repeats + 1 : 0;
    last = symbol;
    if (repeats >= (symbol === "x" ? 1 : 2)) continue;
    shape += symbol;
    length++;
  }
  return shape;
}

/** The last `count` code points of a text. */
function endOf(text: string, count: number): string {
  let start = text.length;
  for (let left = count; left > 0 && start > 0; left--)
    start -= start > 1 && (text.codePointAt(start - 2) as number) > 0xffff ? 2 : 1;
  return text.slice(start);
}

export function spellingFeatures(form: string): string[] {
  const lower = form.toLowerCase();
  return [`word ${lower}`, `end ${endOf(lower, 3)}`, `shape ${shapeOf(form)}`];
}

/** An ending of three syllables seldom recurs, and all words in a script of syllables have the same shape. */
const syllableFeatures = (form: string): string[] => [
  `word ${form}`,
  `end ${form.slice(-2)}`,
  `last ${form.slice(-1)}`,
];

/** The facts from plain text let a rare abbreviation or opening word act as the common ones of its kind do. */
export function createFeatureFinder(
  { factsOf }: WordFinder,
  withStandIns: (form: string) => string,
  endsInSyllable: (word: string) => boolean,
): FeatureFinder {
  return (written) => {
    const form = withStandIns(written);
    const facts = factsOf(form);
    const ownFeatures = endsInSyllable(form) ? syllableFeatures : spellingFeatures;
    const features = isAddress(form) ? ["an address", "an address's end", "an address's shape"] : ownFeatures(form);
    features.push(
      `stop ${stopIn(facts, form)} ${Math.min(form.length, 6) >> 1}`,
      `opens ${facts.opens} ${facts.capitals} ${hasCapital(form) ? "X" : "x"}`,
    );
    return features;
  };
}
