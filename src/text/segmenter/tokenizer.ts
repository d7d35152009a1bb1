// Decides at each gap whether a token ends there, from the graphemes around it and from what plain text knows of words.
import type { Walker } from "../forms/automaton.ts";
import { mix2, mix3 } from "../forms/hashed.ts";
import { stopIn, type WordFinder } from "../forms/known-words.ts";
import {
  BOND_FEATURES,
  type Cover,
  coverOf,
  DICTIONARY_FEATURES,
  type ListedCover,
  listedCoverOf,
  TAG_FEATURES,
  writeBondFeatures,
  writeDictionaryFeatures,
  writeTagFeatures,
} from "./dictionary.ts";
import {
  GAP_FEATURES,
  isAlphanumeric,
  isClosing,
  isOpening,
  type Scan,
  type Scanner,
  writeGapFeatures,
} from "./gaps.ts";
import { type Graphemes, Kind } from "./graphemes.ts";

const WORD_FEATURES = 7;

// A gap's features are those of the lexicon, of bonds and of the dictionary, if it has them, then of the words, and then
// of the graphemes.
const withLexicon = new Int32Array(
  TAG_FEATURES + BOND_FEATURES + 2 * DICTIONARY_FEATURES + WORD_FEATURES + GAP_FEATURES,
);
const ofTags = withLexicon.subarray(DICTIONARY_FEATURES);
const withBonds = ofTags.subarray(TAG_FEATURES);
const withDictionary = withBonds.subarray(BOND_FEATURES);
const all = withDictionary.subarray(DICTIONARY_FEATURES);
const ofGraphemes = all.subarray(WORD_FEATURES);

/**
 * How many features of the graphemes each level keeps. Level 1 drops particular letters, and level 2 particular marks
 * too.
 */
const LEVELS = [GAP_FEATURES, 17, 3] as const;

export const coarser = (features: Int32Array, level: number): Int32Array =>
  level === 0 ? features : features.subarray(0, features.length - GAP_FEATURES + LEVELS[level]);

/** Gives the start and end of each token in turn. `decide` says whether a token ends at `offset` in the text. */
export type Tokenizer = (text: string, decide: (features: Int32Array, offset: number) => boolean) => number[];

/** A run of letters and digits is looked up as a word only up to this length. */
const MAX_WORD_LENGTH = 24;

/**
 * What plain text knows of the words on either side of a gap, or of the mark beside it, and of the two as one. That tells
 * "winters.Was" from "package.json".
 */
function addWordFeatures(text: string, { starts, kinds }: Graphemes, i: number, gap: number, words: WordFinder): void {
  const isInWord = kinds[i] === kinds[i - 1] || (kinds[i - 1] === Kind.upper && kinds[i] === Kind.lower);
  if (isInWord || kinds[i] === Kind.space) {
    all.fill(0, 1, WORD_FEATURES);
    return;
  }
  // A mark at the gap lies between `end` and `start`, and the words reach from there to `from` and `to`.
  const start = kinds[i] === Kind.other ? i + 1 : i;
  const end = start === i && kinds[i - 1] === Kind.other ? i - 1 : i;
  let from = end;
  let to = start;
  while (isAlphanumeric(kinds[from - 1]) && end - from < MAX_WORD_LENGTH) from--;
  while (isAlphanumeric(kinds[to]) && to - start < MAX_WORD_LENGTH) to++;
  const before = text.slice(starts[from], starts[end]);
  const both = text.slice(starts[from], starts[to]);
  const left = words.factsOf(before);
  const right = words.factsOf(text.slice(starts[start], starts[to]));
  const whole = words.factsOf(both);
  const setting = mix3(gap, kinds[end - 1], kinds[start]);
  all[1] = mix3(setting, (left.frequency + 3) >> 2, (right.frequency + 3) >> 2);
  all[2] = mix3(setting, right.opens, right.capitals);
  all[3] = mix2(setting, (whole.frequency + 1) >> 1);
  all[4] = mix3(setting, stopIn(left, before), Math.min(end - from, 4));
  all[5] = mix3(Number(kinds[i] === Kind.other), start - end, stopIn(whole, both));
  all[6] = mix3(setting, Math.min(to - start, 5), mix2(kinds[to], kinds[from - 1]));
}

/** A token with letters or digits holds both brackets of a pair or neither, unless it is as short as "1)". */
function endsByBrackets({ graphemes, ahead, first, unclosed, hasWord }: Scan, i: number): boolean | undefined {
  const { codes, kinds } = graphemes;
  const closers = ahead.closers[i];
  if (kinds[i] === Kind.space) return undefined;
  if (!hasWord) return (unclosed !== 0 && isAlphanumeric(kinds[i]) && (unclosed < 0 || closers === 0)) || undefined;
  if (unclosed > 0) return false;
  return (isOpening(codes[i]) ? closers === 0 : isClosing(codes[i]) && i - first > 2) || undefined;
}

function featuresAt(
  scan: Scan,
  i: number,
  words: WordFinder,
  cover: Cover | null,
  readsBonds: boolean,
  listed: ListedCover | null,
): Int32Array {
  const { shapes } = scan.ahead;
  writeGapFeatures(ofGraphemes, scan, i, 0);
  all[0] = scan.unclosed > 0 ? mix2(Number(i - scan.first === 1), shapes[i]) : 0;
  addWordFeatures(scan.text, scan.graphemes, i, mix2(shapes[i - 1], shapes[i]), words);
  if (!cover) return all;
  writeDictionaryFeatures(withDictionary, cover, scan.first, i);
  if (!readsBonds) return withDictionary;
  writeBondFeatures(withBonds, cover, scan.first, i);
  if (!listed) return withBonds;
  writeDictionaryFeatures(withLexicon, listed, scan.first, i);
  writeTagFeatures(ofTags, listed, scan.first, i);
  return withLexicon;
}

export function createTokenizer(
  scanner: Scanner,
  words: WordFinder,
  { readsDictionary, readsBonds }: Record<"readsDictionary" | "readsBonds", boolean>,
  lexicon?: Walker<number>,
): Tokenizer {
  return (text, decide) => {
    let cover: Cover | null = null;
    let listed: ListedCover | null = null;
    return scanner(text, (scan, i) => {
      const { graphemes } = scan;
      if (readsDictionary) cover ??= coverOf(text, graphemes, words);
      if (cover && lexicon) listed ??= listedCoverOf(text, graphemes, cover, lexicon);
      return (
        endsByBrackets(scan, i) ?? decide(featuresAt(scan, i, words, cover, readsBonds, listed), graphemes.starts[i])
      );
    });
  };
}
