// Where a script has no spaces, the words of the plain text serve as a dictionary, and tell the tokenizer what they
// cover.
import { hashOf, mix, mix2, mix3 } from "../forms/hashed.ts";
import type { WordFinder } from "../forms/known-words.ts";
import { memoized } from "../forms/memo.ts";
import { type Graphemes, Kind, MARGIN } from "./graphemes.ts";

export const DICTIONARY_FEATURES = 16;

/** A word of the dictionary has at most this many graphemes. */
const LONGEST = 7;
/** A word costs this less its frequency, which is about −log₂ of its probability in a text of a million words. */
const WORD_COST = 21;
const EMPTY = hashOf("");

/** Japanese changes script where many of its words end. */
const SCRIPTS = [/^\p{sc=Han}/u, /^\p{sc=Hiragana}/u, /^\p{scx=Katakana}/u];
const scriptOf = memoized((letter) => 1 + SCRIPTS.findIndex((script) => script.test(letter)));

/** Writes the features of the gap before entry `i`, in a token that began at entry `first`. */
export type DictionaryReader = (features: Int32Array, first: number, i: number) => void;

export function readWithDictionary(text: string, graphemes: Graphemes, words: WordFinder): DictionaryReader {
  const { end, starts, kinds, codes } = graphemes;
  const [scripts, costs, from, to] = [0, 1, 2, 3].map(() => new Int32Array(end + MARGIN + 1));
  const frequencies = new Uint8Array((end + 1) * LONGEST);
  /** The frequency of the word from one entry up to another, or 0 if the dictionary has no such word. */
  const frequencyOf = (start: number, stop: number): number =>
    start < MARGIN || stop - start > LONGEST ? 0 : frequencies[start * LONGEST + stop - start - 1];

  // The cheapest way to cut the text into words (Viterbi). Any grapheme may stand alone.
  costs.fill(2 ** 30, MARGIN + 1);
  for (let start = MARGIN; start < end; start++) {
    scripts[start] = kinds[start] === Kind.letter ? scriptOf(text[starts[start]]) : -kinds[start] - 1;
    let hash = EMPTY;
    for (let stop = start + 1; stop <= Math.min(end, start + LONGEST); stop++) {
      const isLetter = kinds[stop - 1] === Kind.letter;
      for (let at = starts[stop - 1]; at < starts[stop]; at++) hash = mix(hash, text.charCodeAt(at));
      const frequency = isLetter ? words.frequencyByHash(hash) : 0;
      frequencies[start * LONGEST + stop - start - 1] = frequency;
      const cost = costs[start] + WORD_COST - frequency;
      if ((frequency > 0 || stop === start + 1) && cost < costs[stop]) [costs[stop], from[stop]] = [cost, start];
      if (!isLetter) break;
    }
  }
  // From here on, `from` and `to` give the word of that cut in which each entry lies.
  for (let stop = end, start = from[end]; stop > MARGIN; ) {
    const before = from[start];
    from.fill(start, start, stop);
    to.fill(stop, start, stop);
    [stop, start] = [start, before];
  }

  function hashBetween(start: number, stop: number): number {
    let hash = EMPTY;
    for (let at = start; at < stop; at++) hash = mix(hash, codes[at]);
    return hash;
  }

  return (f, first, i) => {
    const [before, after] = [i - from[i - 1], Math.max(0, to[i] - i)];
    const cut = mix3(Number(from[i] === i), before, after);
    let [ending, beginning, across, acrossFrequency, continued] = [0, 0, 0, 0, 0];
    for (let length = 2; length <= LONGEST; length++) {
      if (frequencyOf(i - length, i) > 0) ending = length;
      if (frequencyOf(i, i + length) > 0) beginning = length;
      if (first + length > i && frequencyOf(first, first + length) > 0) continued = first + length - i;
      for (let start = i - length + 1; start < i; start++) {
        const frequency = frequencyOf(start, start + length);
        if (frequency > 0) [across, acrossFrequency] = [length, Math.max(frequency, acrossFrequency)];
      }
    }
    const [left, right] = [hashBetween(from[i - 1], i), hashBetween(i, to[i])];
    const [script, length] = [mix2(scripts[i - 1], scripts[i]), Math.min(i - first, 5)];
    f[0] = mix2(Number(from[i] === i), script);
    f[1] = mix2(cut, script);
    f[2] = mix3(cut, frequencyOf(from[i - 1], to[i - 1]) >> 1, frequencyOf(from[i], to[i]) >> 1);
    f[3] = mix2(cut, codes[i - 1]);
    f[4] = mix2(cut, codes[i]);
    f[5] = mix3(cut, length, script);
    f[6] = mix3(across, acrossFrequency >> 1, script);
    f[7] = mix3(ending, beginning, across);
    f[8] = mix3(length, frequencyOf(first, i) >> 1, continued);
    f[9] = mix3(left, Number(from[i] === i), scripts[i]);
    f[10] = mix3(right, Number(from[i] === i), scripts[i - 1]);
    f[11] = mix2(left, right);
    f[12] = mix3(script, scripts[i - 2], scripts[i + 1]);
    f[13] = mix3(cut, from[i - 1] - from[from[i - 1] - 1], Math.max(0, to[to[i]] - to[i]));
    f[14] = mix3(length, codes[i], after);
    f[15] = mix3(length, codes[i - 1], after);
  };
}
