// A word as the speller sees it, and the hashes of it that the features of both stems and spellings use.
import { memoized } from "../../document/strings.ts";
import { hashOf, mix, mix2 } from "../../text/forms/hashed.ts";
import { byUnit } from "../../text/forms/memo.ts";

/** `tag` is the UPOS. A column that the model lacks is `_`. */
export type TaggedWord = Record<"form" | "tag" | "xpos" | "feats", string>;

export const featureKeysOf = ({ tag, xpos, feats }: TaggedWord): string[] =>
  `${xpos}|${feats}`.split("|").map((feature) => `${tag}\t${feature}`);

const hashOfTag = memoized(hashOf, 10_000, 300);
export const detailsOf = ({ xpos, feats }: TaggedWord): number => mix2(hashOfTag(xpos), hashOfTag(feats));

const [SMALL, CAPITAL, DIGIT, MARK] = [0, 1, 2, 3];
const kindOf = byUnit((unit) =>
  /\p{Ll}/u.test(unit) ? SMALL : /\p{Lu}/u.test(unit) ? CAPITAL : /\p{N}/u.test(unit) ? DIGIT : MARK,
);

/** The first few runs of small letters, capitals and digits, and the marks between them. Two capitals differ from one. */
export function shapeOf(word: string): number {
  let shape = 0;
  for (let at = 0, runs = 0, previous = MARK, repeats = 0; at < word.length && runs < 5; at++) {
    const unit = word.charCodeAt(at);
    const kind = kindOf(unit);
    repeats = kind !== MARK && kind === previous ? repeats + 1 : 0;
    previous = kind;
    if (repeats > (kind === CAPITAL ? 1 : 0)) continue;
    shape = mix(shape, kind === MARK ? unit + 3 : kind + 1);
    runs++;
  }
  return shape;
}
