// Whether a full stop belongs to the word before it depends on whether a sentence ends there. So the tokenizer parts
// every closing stop from its word, the sentence network reads them apart, and only then are some joined again.
import { hashOf, mix2, mix3 } from "../forms/hashed.ts";
import { Stop, type WordFinder } from "../forms/known-words.ts";
import { formAt, type TokenRun } from "./breaks.ts";
import { shapeOf } from "./token-features.ts";

export const isStop = (form: string): boolean => form === "." || form === "!" || form === "?";
export const takesStop = (form: string): boolean => /[\p{L}\p{M}\p{N}]$/u.test(form);

/** Whether the token is a stop that could join the one before it. */
export const mayJoin = ({ forms, spaced }: TokenRun, token: number): boolean =>
  isStop(forms[token]) && token > 0 && !spaced[token - 1] && takesStop(forms[token - 1]);

/** What holds until a treebank shows otherwise: a full stop inside a sentence is an abbreviation's. */
const PRIOR = { inside: 1.5, otherwise: -3 };

/**
 * The stop joins its word if the score of the features and the prior add up to more than zero. A single
 * letter at the end of a sentence is far more often a name, as in "plan B", than an initial, and gives null. So
 * does a word that plain text showed to be no abbreviation.
 */
export function joiningOf(
  { forms, spaced }: TokenRun,
  token: number,
  endsSentence: (token: number) => boolean,
  { stopAfter }: WordFinder,
): { features: Int32Array; prior: number } | null {
  // Closing quotes, brackets and citation marks may come between the stop and the end of its sentence.
  let last = token;
  while (last < token + 6 && !endsSentence(last) && !spaced[last] && !isStop(formAt(forms, last + 1) || ".")) last++;
  // French sets its closing quotation mark after a space.
  if (!endsSentence(last) && formAt(forms, last + 1) === "»") last++;
  const word = forms[token - 1];
  const next = formAt(forms, token + 1);
  const ends = endsSentence(last);
  const stop = stopAfter(word);
  if (ends && (word.length === 1 || (stop === Stop.endsSentence && forms[token] === "."))) return null;
  const setting = mix2(hashOf(forms[token]), Number(ends));
  // Inside a sentence all abbreviations are treated alike, so that a slip in the treebank does not spoil one of them.
  const own = !ends && stop >= Stop.abbreviation ? "" : word;
  const shape = hashOf(shapeOf(own));
  // A text may end with or without white space.
  const following = mix2(Number(spaced[token] || next === ""), ends ? 0 : hashOf(shapeOf(next).slice(0, 1)));
  const length = Math.min(own.length, 6);
  const features = Int32Array.of(
    0,
    hashOf(own.toLowerCase()),
    hashOf(own),
    shape,
    stop,
    length,
    following,
    mix2(shape, stop),
    mix2(shape, length),
    mix2(stop, following),
    mix2(shape, following),
    mix3(shape, Number(token === 1 || endsSentence(token - 2)), Number(token > 1 && spaced[token - 2])),
  );
  for (let place = 0; place < features.length; place++) features[place] = mix2(setting, features[place]);
  const isInside = forms[token] === "." && !ends && (spaced[token] || !takesStop(next));
  return { features, prior: isInside ? PRIOR.inside : PRIOR.otherwise };
}
