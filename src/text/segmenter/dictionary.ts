// Where a script has no spaces, the words of the plain text and those of a lexicon each serve as a dictionary, and tell
// the tokenizer what they cover.
import type { Walker } from "../forms/automaton.ts";
import { hashOf, mix, mix2, mix3 } from "../forms/hashed.ts";
import type { WordFinder } from "../forms/known-words.ts";
import { byUnit } from "../forms/memo.ts";
import { type Graphemes, Kind, MARGIN } from "./graphemes.ts";

export const DICTIONARY_FEATURES = 16;
export const BOND_FEATURES = 4;
export const TAG_FEATURES = 8;

/** A word of the dictionary has at most this many graphemes. */
const LONGEST = 7;
/** A word costs this less its frequency, which is about −log₂ of its probability in a text of a million words. */
const WORD_COST = 21;
const EMPTY = hashOf("");

/** These scripts are written in one line without spaces, and a word often ends where one gives way to another. */
const SCRIPTS = [/^\p{sc=Han}/u, /^\p{sc=Hiragana}/u, /^\p{scx=Katakana}/u];
const scriptOf = byUnit((letter) => 1 + SCRIPTS.findIndex((script) => script.test(letter)));

/** The words of the dictionary that a text holds, and the cheapest way to cut the text into them. */
export interface Cover {
  readonly codes: Int32Array;
  readonly scripts: Int32Array;
  /** The frequency of the word of n graphemes that begins at an entry is at `entry * LONGEST + n − 1`. */
  readonly frequencies: Uint8Array;
  /** Each entry lies in the word of that cut which reaches from the entry `from` up to the entry `to`. */
  readonly from: Int32Array;
  readonly to: Int32Array;
}

/** A cover by a lexicon's words. A hash of each word's tags stands in `tags` where its frequency does in `frequencies`. */
export interface ListedCover extends Cover {
  readonly tags: Int32Array;
}

export function coverOf(text: string, { end, starts, kinds, codes }: Graphemes, words: WordFinder): Cover {
  const scripts = new Int32Array(end + MARGIN + 1);
  const frequencies = new Uint8Array((end + 1) * LONGEST);
  for (let start = MARGIN; start < end; start++) {
    scripts[start] = kinds[start] === Kind.letter ? scriptOf(text.charCodeAt(starts[start])) : -kinds[start] - 1;
    let hash = EMPTY;
    for (let last = start; last < start + LONGEST && kinds[last] === Kind.letter; last++) {
      for (let at = starts[last]; at < starts[last + 1]; at++) hash = mix(hash, text.charCodeAt(at));
      frequencies[start * LONGEST + last - start] = words.frequencyByHash(hash);
    }
  }
  return { codes, scripts, frequencies, ...cheapestCut(frequencies, end) };
}

/** A listed word counts as twice as frequent as the plain text's `cover` has it, so that none is unknown. */
export function listedCoverOf(
  text: string,
  { end, starts, kinds }: Graphemes,
  cover: Cover,
  lexicon: Walker<number>,
): ListedCover {
  const [tags, frequencies] = [new Int32Array(cover.frequencies.length), new Uint8Array(cover.frequencies.length)];
  for (let start = MARGIN; start < end; start++) {
    let state = lexicon.start;
    for (let last = start; last < start + LONGEST && kinds[last] === Kind.letter && state !== 0; last++) {
      for (let at = starts[last]; at < starts[last + 1]; at++) state = lexicon.step(state, text.charCodeAt(at));
      const word = start * LONGEST + last - start;
      tags[word] = lexicon.valueAt(state);
      if (tags[word] !== 0) frequencies[word] = cover.frequencies[word] + 1;
    }
  }
  return { codes: cover.codes, scripts: cover.scripts, frequencies, ...cheapestCut(frequencies, end), tags };
}

/** Viterbi's algorithm finds the start of the best last word for each stop. Any grapheme may stand alone. */
function cheapestCut(frequencies: Uint8Array, end: number): Pick<Cover, "from" | "to"> {
  const from = new Int32Array(end + MARGIN + 1);
  const to = new Int32Array(end + MARGIN + 1);
  const costs = new Int32Array(end + 1).fill(2 ** 30, MARGIN + 1);
  for (let start = MARGIN; start < end; start++) {
    for (let stop = start + 1; stop <= end && stop <= start + LONGEST; stop++) {
      const frequency = frequencies[start * LONGEST + stop - start - 1];
      const cost = costs[start] + WORD_COST - frequency;
      if ((frequency > 0 || stop === start + 1) && cost < costs[stop]) {
        costs[stop] = cost;
        from[stop] = start;
      }
    }
  }
  for (let at = end - 1, stop = end, start = from[end]; at >= MARGIN; at--) {
    const before = from[at];
    from[at] = start;
    to[at] = stop;
    if (at > start) continue;
    stop = start;
    start = before;
  }
  return { from, to };
}

/** The frequency of the word from one entry up to another, or 0 if the dictionary has no such word. */
const frequencyOf = (frequencies: Uint8Array, start: number, stop: number): number =>
  start < MARGIN || stop - start > LONGEST ? 0 : frequencies[start * LONGEST + stop - start - 1];

function hashBetween(codes: Int32Array, start: number, stop: number): number {
  let hash = EMPTY;
  for (let at = start; at < stop; at++) hash = mix(hash, codes[at]);
  return hash;
}

/** Fills the start of `f` for the gap before entry `i`, in a token that began at entry `first`. */
export function writeDictionaryFeatures(f: Int32Array, cover: Cover, first: number, i: number): void {
  const { codes, scripts, frequencies, from, to } = cover;
  // These are the lengths of the longest words that end at the gap, begin at it, span it, and go on from the token.
  let ending = 0;
  let beginning = 0;
  let across = 0;
  let continued = 0;
  let acrossFrequency = 0;
  for (let length = 2; length <= LONGEST; length++) {
    if (first + length > i && frequencyOf(frequencies, first, first + length) > 0) continued = first + length - i;
    for (let start = Math.max(MARGIN, i - length); start <= i; start++) {
      const frequency = frequencies[start * LONGEST + length - 1];
      if (frequency === 0) continue;
      if (start === i) beginning = length;
      else if (start + length === i) ending = length;
      else {
        across = length;
        acrossFrequency = Math.max(frequency, acrossFrequency);
      }
    }
  }
  const isCut = Number(from[i] === i);
  const after = Math.max(0, to[i] - i);
  const cut = mix3(isCut, i - from[i - 1], after);
  const left = hashBetween(codes, from[i - 1], i);
  const right = hashBetween(codes, i, to[i]);
  const script = mix2(scripts[i - 1], scripts[i]);
  const length = Math.min(i - first, 5);
  f[0] = mix2(isCut, script);
  f[1] = mix2(cut, script);
  f[2] = mix3(
    cut,
    frequencyOf(frequencies, from[i - 1], to[i - 1]) >> 1,
    frequencyOf(frequencies, from[i], to[i]) >> 1,
  );
  f[3] = mix2(cut, codes[i - 1]);
  f[4] = mix2(cut, codes[i]);
  f[5] = mix3(cut, length, script);
  f[6] = mix3(across, acrossFrequency >> 1, script);
  f[7] = mix3(ending, beginning, across);
  f[8] = mix3(length, frequencyOf(frequencies, first, i) >> 1, continued);
  f[9] = mix3(left, isCut, scripts[i]);
  f[10] = mix3(right, isCut, scripts[i - 1]);
  f[11] = mix2(left, right);
  f[12] = mix3(script, scripts[i - 2], scripts[i + 1]);
  f[13] = mix3(cut, from[i - 1] - from[from[i - 1] - 1], Math.max(0, to[to[i]] - to[i]));
  f[14] = mix3(length, codes[i], after);
  f[15] = mix3(length, codes[i - 1], after);
}

/**
 * Fills `f` with how closely the two sides of a gap belong together. A dictionary also lists phrases such as 我还, which
 * are little commoner than their parts would make them by chance, and it lacks words such as those that names make.
 */
export function writeBondFeatures(f: Int32Array, { frequencies, from, to }: Cover, first: number, i: number): void {
  const stop = Math.max(to[i], i + 1);
  const start = from[i] === i ? first : Math.max(first, from[i]);
  const left = frequencyOf(frequencies, start, i);
  const right = frequencyOf(frequencies, i, stop);
  const whole = frequencyOf(frequencies, start, stop);
  // Frequencies are logarithms, so this is the pointwise mutual information of the two sides.
  const bond = whole === 0 ? -1 : Math.max(0, whole - left - right + WORD_COST) >> 1;
  const lengths = mix2(Math.min(i - start, 3), Math.min(stop - i, 3));
  f[0] = mix2(bond, lengths);
  f[1] = mix3(bond, left >> 2, lengths);
  f[2] = mix3(bond, right >> 2, lengths);
  f[3] = mix3(Math.sign(whole), Math.min(left, right) >> 1, lengths);
}

const tagsOf = (tags: Int32Array, start: number, stop: number): number =>
  start < MARGIN || stop <= start || stop - start > LONGEST ? 0 : tags[start * LONGEST + stop - start - 1];

/** Fills `f` with the tags of the listed words that would meet at the gap, and of the longest that would go on over it. */
export function writeTagFeatures(f: Int32Array, cover: ListedCover, first: number, i: number): void {
  const { codes, scripts, tags, from, to } = cover;
  let beginning = 0;
  let continued = 0;
  for (let length = 1; length <= LONGEST; length++) {
    if (tagsOf(tags, i, i + length) !== 0) beginning = length;
    if (tagsOf(tags, first, i + length) !== 0) continued = length;
  }
  const isCut = Number(from[i] === i);
  const length = Math.min(i - first, 4);
  const stop = i + continued;
  const own = tagsOf(tags, first, i);
  const next = tagsOf(tags, i, i + beginning);
  const longer = tagsOf(tags, first, stop);
  f[0] = mix3(isCut, own, tagsOf(tags, from[i], to[i]));
  f[1] = mix3(own, length, mix2(continued, beginning));
  f[2] = mix3(own, codes[i], Math.sign(continued));
  f[3] = mix3(longer, continued, mix2(own, next));
  f[4] = mix3(next, beginning, codes[i - 1]);
  f[5] = mix3(longer, continued, continued > 0 ? codes[stop] : 0);
  f[6] = mix3(isCut, tagsOf(tags, from[i - 1], to[i - 1]), mix2(length, scripts[i]));
  f[7] = mix3(longer, continued, mix2(Number(from[stop] === stop), tagsOf(tags, stop, to[stop])));
}
