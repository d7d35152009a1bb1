// Goes through the gaps between graphemes from first to last, and asks at each whether a token ends there.
import { hashOf, mix, mix2, mix3 } from "../forms/hashed.ts";
import { stopIn, type WordFinder } from "../forms/known-words.ts";
import type { Vocabularies } from "../forms/vocabulary.ts";
import { DICTIONARY_FEATURES, readWithDictionary } from "./dictionary.ts";
import { type GraphemeReader, type Graphemes, Kind, MARGIN } from "./graphemes.ts";

/** A token that has reached this many UTF-16 units ends at the next gap. */
export const MAX_TOKEN_LENGTH = 2048;

/**
 * Each level has fewer features than the one before: the second leaves out particular words, and the third particular
 * characters too.
 */
const LEVELS = [43, 17, 3] as const;
/** These features come before the others. Format 1 has none of them. */
const WORD_FEATURES = 7;

/** The features that are left at a level from 0 to 2. */
export const coarser = (features: Int32Array, level: number): Int32Array =>
  level === 0 ? features : features.subarray(0, features.length - LEVELS[0] + LEVELS[level]);

/** Whether a token ends at `offset` in the text. */
export type Decide = (features: Int32Array, offset: number) => boolean;

/** Gives the start and end of each token in turn. */
export type Tokenizer = (text: string, decide: Decide) => number[];

/** Whether the treebank's tokens can hold a space, whether one can end between two letters, and whether a dictionary says where. */
export interface Habits extends Record<"acrossSpaces" | "betweenLetters" | "readsDictionary", boolean> {
  /** `runTogether` has the runs of letters that the treebank splits even so, such as "alot". */
  vocabularies: Vocabularies;
}

const entriesForSpace = ({ acrossSpaces }: Habits): number => (acrossSpaces ? 1 : MARGIN);

const withDictionary = new Int32Array(DICTIONARY_FEATURES + WORD_FEATURES + LEVELS[0]);
const all = withDictionary.subarray(DICTIONARY_FEATURES);
const f = all.subarray(WORD_FEATURES);

const isLetter = (kind: number): boolean => kind >= Kind.lower && kind <= Kind.letter;
const isAlphanumeric = (kind: number): boolean => kind >= Kind.lower && kind <= Kind.digit;
const [OPENING, CLOSING] = ["([{", ")]}"].map((brackets) => [...brackets].map(hashOf));
/** No longer run of letters and digits is looked up as a word. */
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
  const [end, start] = kinds[i] === Kind.other ? [i, i + 1] : kinds[i - 1] === Kind.other ? [i - 1, i] : [i, i];
  let [from, to] = [end, start];
  while (isAlphanumeric(kinds[from - 1]) && end - from < MAX_WORD_LENGTH) from--;
  while (isAlphanumeric(kinds[to]) && to - start < MAX_WORD_LENGTH) to++;
  const wordIn = (first: number, last: number): string => text.slice(starts[first], starts[last]);
  const [before, both] = [wordIn(from, end), wordIn(from, to)];
  const [left, right, whole] = [before, wordIn(start, to), both].map(words.factsOf);
  const setting = mix3(gap, kinds[end - 1], kinds[start]);
  all[1] = mix3(setting, (left.frequency + 3) >> 2, (right.frequency + 3) >> 2);
  all[2] = mix3(setting, right.opens, right.capitals);
  all[3] = mix2(setting, (whole.frequency + 1) >> 1);
  all[4] = mix3(setting, stopIn(left, before), Math.min(end - from, 4));
  all[5] = mix3(Number(kinds[i] === Kind.other), start - end, stopIn(whole, both));
  all[6] = mix3(setting, Math.min(to - start, 5), mix2(kinds[to], kinds[from - 1]));
}

/** This describes what lies between each entry and the next white space. */
interface Ahead {
  /** The kind of a letter or digit, and the code of anything else. */
  shapes: number[];
  rest: number[];
  restShape: number[];
  /** A bit for each punctuation mark. */
  restMarks: number[];
  /** The next punctuation mark that differs from this entry. */
  nextMark: number[];
  /** The next run of letters and digits. */
  run: number[];
  /** How many closing brackets there are. */
  closers: number[];
  /** The kind of what follows that white space. */
  beyond: number[];
}

function lookAhead({ end, codes, kinds }: Graphemes): Ahead {
  const [shapes, rest, restShape, restMarks, nextMark, run, closers, beyond] = [0, 1, 2, 3, 4, 5, 6, 7].map(() =>
    new Array<number>(end + MARGIN + 1).fill(0),
  );
  for (let at = end - 1; at >= MARGIN; at--) {
    const isMark = kinds[at] === Kind.other;
    shapes[at] = isMark ? codes[at] : kinds[at];
    if (kinds[at] === Kind.space) {
      beyond[at] = kinds[at + 1] === Kind.space ? beyond[at + 1] : kinds[at + 1];
      continue;
    }
    beyond[at] = beyond[at + 1];
    closers[at] = closers[at + 1] + Number(isMark && CLOSING.includes(codes[at]));
    rest[at] = mix(rest[at + 1], codes[at]);
    restShape[at] = shapes[at] === shapes[at + 1] ? restShape[at + 1] : mix(restShape[at + 1], shapes[at]);
    restMarks[at] = restMarks[at + 1] | (isMark ? 1 << (codes[at] & 31) : 0);
    nextMark[at] = kinds[at + 1] === Kind.other && codes[at + 1] !== codes[at] ? codes[at + 1] : nextMark[at + 1];
    run[at] = isMark ? run[at + 1] : mix(isAlphanumeric(kinds[at + 1]) ? run[at + 1] : 0, codes[at]);
  }
  return { shapes, rest, restShape, restMarks, nextMark, run, closers, beyond };
}

/**
 * Unless `acrossSpaces`, white space always ends a token, and hides from the features all beyond it. In format 1, which
 * has no `words`, they see the kind of the next grapheme where a punctuation mark is still to come.
 */
export function createTokenizer(
  graphemesOf: GraphemeReader["graphemesOf"],
  habits: Habits,
  words: WordFinder | null,
): Tokenizer {
  const { runTogether = [] } = habits.vocabularies;
  const splitRuns = new Set(runTogether.map((word) => lookAhead(graphemesOf(word, MARGIN)).run[MARGIN]));
  const own = { ...habits, splitRuns, words };
  return (text, decide) => tokenize(text, graphemesOf(text, entriesForSpace(habits)), own, decide);
}

function tokenize(
  text: string,
  graphemes: Graphemes,
  habits: Habits & { splitRuns: Set<number>; words: WordFinder | null },
  decide: Decide,
): number[] {
  const { acrossSpaces, betweenLetters, splitRuns, words } = habits;
  const { end, starts, codes: c, kinds } = graphemes;
  const { shapes: s, rest, restShape, restMarks, nextMark, run, closers, beyond } = lookAhead(graphemes);
  const addDictionary = habits.readsDictionary && words && readWithDictionary(text, graphemes, words);
  const bounds: number[] = [];
  // These describe the token so far.
  let [first, token, opening, shape, marks, lastMark, previous, unclosed] = [MARGIN, 0, 0, 0, 0, 0, 0, 0];

  let hasWord = false;

  /** A token with letters or digits holds both brackets of a pair or neither, unless it is as short as "1)". */
  function endsByBrackets(i: number): boolean | undefined {
    if (!hasWord)
      return unclosed !== 0 && isAlphanumeric(kinds[i]) && (unclosed < 0 || closers[i] === 0) ? true : undefined;
    if (unclosed > 0) return false;
    return (OPENING.includes(c[i]) ? closers[i] === 0 : CLOSING.includes(c[i]) && i - first > 2) || undefined;
  }

  function featuresAt(i: number): Int32Array {
    const [gap, length] = [mix2(s[i - 1], s[i]), Math.min(i - first, 8)];
    const next = restMarks[i] === 0 || words ? 0 : beyond[i];
    const following = kinds[i] === Kind.space ? run[i + 1] : run[i];
    // These features show only the kinds of the graphemes around the gap, which is between i − 1 and i.
    f[0] = 0;
    f[1] = mix3(kinds[i - 1], kinds[i], Number(c[i - 1] === c[i]));
    f[2] = mix3(f[1], kinds[i - 2], kinds[i + 1]);

    // Shapes, which name punctuation marks: around the gap, of the token so far, and of what is still to come.
    f[3] = gap;
    f[4] = mix2(gap, s[i - 2]);
    f[5] = mix2(gap, s[i + 1]);
    f[6] = mix2(f[4], s[i + 1]);
    f[7] = mix3(f[6], s[i - 3], s[i + 2]);
    f[8] = mix2(shape, s[i]);
    f[9] = mix2(f[8], s[i + 1]);
    f[10] = mix2(shape, restShape[i]);
    f[11] = mix3(f[10], length, next);
    f[12] = mix3(marks, gap, kinds[i + 1]);
    f[13] = mix2(restMarks[i], gap);
    f[14] = mix2(length, gap);
    f[15] = mix2(gap, nextMark[i]);
    f[16] = mix2(gap, lastMark);

    // Runs of up to four particular graphemes.
    f[17] = mix2(c[i - 1], s[i]);
    f[18] = mix2(s[i - 1], c[i]);
    f[19] = mix2(c[i - 2], gap);
    f[20] = mix2(gap, c[i + 1]);
    f[21] = mix2(c[i - 1], c[i]);
    f[22] = mix3(c[i - 2], c[i - 1], s[i]);
    f[23] = mix3(s[i - 1], c[i], c[i + 1]);
    f[24] = mix2(f[21], c[i - 2]);
    f[25] = mix2(f[21], c[i + 1]);
    f[26] = mix2(f[22], c[i - 3]);
    f[27] = mix2(f[23], c[i + 2]);
    f[28] = mix2(f[27], c[i + 3]);
    f[29] = mix2(f[24], c[i + 1]);
    // The token so far, with more and more of what follows. This serves as a lexicon.
    f[30] = mix2(token, s[i]);
    f[31] = mix2(token, c[i]);
    f[32] = mix2(f[31], c[i + 1]);
    f[33] = mix2(f[32], c[i + 2]);
    f[34] = mix2(f[30], s[i + 1]);
    f[35] = mix3(token, restShape[i], next);
    f[36] = mix2(token, rest[i]);
    f[37] = mix2(gap, following);
    f[38] = mix2(f[30], following);
    // How it opens ("http"), the token before it, and whether this is the last gap before a space.
    f[39] = mix3(opening, s[i], kinds[i + 1]);
    f[40] = mix2(previous, f[30]);
    f[41] = mix2(opening, Number(kinds[i + 1] === Kind.space));
    f[42] = mix2(marks, Number(kinds[i + 1] === Kind.space));
    if (!words) return f;

    all[0] = unclosed > 0 ? mix2(Number(i - first === 1), s[i]) : 0;
    addWordFeatures(text, graphemes, i, gap, words);
    if (!addDictionary) return all;

    addDictionary(withDictionary, first, i);
    return withDictionary;
  }

  for (let i = MARGIN + 1; i <= end; i++) {
    const last = i - 1;
    token = mix(token, c[last]);
    if (i - first <= 4) opening = token;
    if (last === first || s[last] !== s[last - 1]) shape = mix(shape, s[last]);
    if (kinds[last] === Kind.other) [marks, lastMark] = [marks | (1 << (c[last] & 31)), c[last]];
    if (kinds[last] === Kind.other) unclosed += Number(OPENING.includes(c[last])) - Number(CLOSING.includes(c[last]));
    hasWord ||= isAlphanumeric(kinds[last]);
    if (kinds[last] === Kind.space) continue;

    const atSpace = kinds[i] === Kind.space;
    const mustEnd = i === end || (atSpace && !acrossSpaces) || starts[i] - starts[first] >= MAX_TOKEN_LENGTH;
    if (!mustEnd && !betweenLetters && isLetter(kinds[last]) && isLetter(kinds[i]) && !splitRuns.has(run[first]))
      continue;
    if (!(mustEnd || ((words && !atSpace ? endsByBrackets(i) : undefined) ?? decide(featuresAt(i), starts[i]))))
      continue;
    bounds.push(starts[first], starts[i]);
    if (atSpace) i += entriesForSpace(habits);
    first = i;
    previous = atSpace && !acrossSpaces ? 0 : token;
    token = shape = marks = lastMark = unclosed = 0;
    hasWord = false;
  }
  return bounds;
}
