// Goes through the gaps between graphemes from first to last, and describes each by the graphemes around it.
import { hashOf, mix, mix2, mix3 } from "../forms/hashed.ts";
import { lazily } from "../forms/memo.ts";
import { type GraphemeReader, type Graphemes, Kind, MARGIN } from "./graphemes.ts";

/** A token that has reached this many UTF-16 units ends at the next gap. */
const MAX_TOKEN_LENGTH = 2048;
export const GAP_FEATURES = 43;

const isLetter = (kind: number): boolean => kind >= Kind.lower && kind <= Kind.letter;
const isCased = (kind: number): boolean => kind === Kind.lower || kind === Kind.upper;
export const isAlphanumeric = (kind: number): boolean => kind >= Kind.lower && kind <= Kind.digit;
const [ROUND, SQUARE, CURLY, END_ROUND, END_SQUARE, END_CURLY] = [..."([{)]}"].map(hashOf);
export const isOpening = (code: number): boolean => code === ROUND || code === SQUARE || code === CURLY;
export const isClosing = (code: number): boolean => code === END_ROUND || code === END_SQUARE || code === END_CURLY;

/** For each entry, the columns describe what lies between it and the next white space. */
interface Ahead {
  /** The kind of a letter or digit, and the code of anything else. */
  readonly shapes: Int32Array;
  /** These hash the graphemes up to the white space, and their shapes. */
  readonly rest: Int32Array;
  readonly restShape: Int32Array;
  /** A bit for each punctuation mark. */
  readonly restMarks: Int32Array;
  /** The next punctuation mark that differs from this entry. */
  readonly nextMark: Int32Array;
  /** The next run of letters and digits. */
  readonly run: Int32Array;
  /** How many closing brackets there are. */
  readonly closers: Int32Array;
}

function roomFor(entries: number): Ahead {
  const [shapes, rest, restShape, restMarks, nextMark, run, closers] = Array.from(
    { length: 7 },
    () => new Int32Array(entries),
  );
  return { shapes, rest, restShape, restMarks, nextMark, run, closers };
}

function lookAhead(ahead: Ahead, { end, codes, kinds }: Graphemes): void {
  const { shapes, rest, restShape, restMarks, nextMark, run, closers } = ahead;
  for (let at = end + MARGIN; at >= MARGIN; at--) {
    const code = codes[at];
    const isMark = kinds[at] === Kind.other;
    if (kinds[at] === Kind.space) {
      shapes[at] = rest[at] = restShape[at] = restMarks[at] = nextMark[at] = run[at] = closers[at] = 0;
      continue;
    }
    shapes[at] = isMark ? code : kinds[at];
    closers[at] = closers[at + 1] + (isMark && isClosing(code) ? 1 : 0);
    rest[at] = mix(rest[at + 1], code);
    restShape[at] = shapes[at] === shapes[at + 1] ? restShape[at + 1] : mix(restShape[at + 1], shapes[at]);
    restMarks[at] = restMarks[at + 1] | (isMark ? 1 << (code & 31) : 0);
    nextMark[at] = kinds[at + 1] === Kind.other && codes[at + 1] !== code ? codes[at + 1] : nextMark[at + 1];
    run[at] = isMark ? run[at + 1] : mix(isAlphanumeric(kinds[at + 1]) ? run[at + 1] : 0, code);
  }
}

/** A pass over one text. The fields that change describe the token so far, which began at entry `first`. */
export interface Scan {
  readonly text: string;
  readonly graphemes: Graphemes;
  readonly ahead: Ahead;
  first: number;
  /** These hash the token, its first four graphemes, its shape, and the token before it. */
  token: number;
  opening: number;
  shape: number;
  previous: number;
  /** A bit for each of the token's punctuation marks, and the code of the last. */
  marks: number;
  lastMark: number;
  /** How many more brackets the token has opened than closed. */
  unclosed: number;
  hasWord: boolean;
}

/** Fills `f` for the gap before entry `i`. `beyond` is what the caller lets two features see of the next word. */
export function writeGapFeatures(f: Int32Array, scan: Scan, i: number, beyond: number): void {
  const { first, token, opening, shape, previous, marks, lastMark } = scan;
  const { codes: c, kinds } = scan.graphemes;
  const { shapes: s, rest, restShape, restMarks, nextMark, run } = scan.ahead;
  const gap = mix2(s[i - 1], s[i]);
  const length = Math.min(i - first, 8);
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
  f[11] = mix3(f[10], length, beyond);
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
  f[35] = mix3(token, restShape[i], beyond);
  f[36] = mix2(token, rest[i]);
  f[37] = mix2(gap, following);
  f[38] = mix2(f[30], following);
  // How it opens ("http"), the token before it, and whether this is the last gap before a space.
  f[39] = mix3(opening, s[i], kinds[i + 1]);
  f[40] = mix2(previous, f[30]);
  f[41] = mix2(opening, Number(kinds[i + 1] === Kind.space));
  f[42] = mix2(marks, Number(kinds[i + 1] === Kind.space));
}

/** Where a treebank's tokens can end. */
export interface TokenEdges {
  /** Whether a token can hold a space. If not, white space also hides all that lies beyond it from the features. */
  readonly acrossSpaces: boolean;
  /**
   * Whether a token can end between any two letters. If not, it can only in the words of `runTogether`, such as "alot".
   */
  readonly betweenLetters: boolean;
  readonly runTogether: readonly string[];
  /** Whether it can also end between two letters that have case. In Japanese, it cannot end inside "XML". */
  readonly betweenCased: boolean;
}

/** Gives the start and end of each token in turn. `endsAt` is asked at each gap where a token may end but need not. */
export type Scanner = (text: string, endsAt: (scan: Scan, i: number) => boolean) => number[];

export function createScanner(graphemesOf: GraphemeReader, edges: TokenEdges): Scanner {
  const { acrossSpaces, betweenLetters, betweenCased } = edges;
  const entriesForSpace = acrossSpaces ? 1 : MARGIN;
  let ahead = roomFor(0);

  function begin(text: string): Scan {
    const graphemes = graphemesOf(text, entriesForSpace);
    if (ahead.shapes.length < graphemes.kinds.length) ahead = roomFor(graphemes.kinds.length);
    lookAhead(ahead, graphemes);
    return {
      text,
      graphemes,
      ahead,
      first: MARGIN,
      token: 0,
      opening: 0,
      shape: 0,
      previous: 0,
      marks: 0,
      lastMark: 0,
      unclosed: 0,
      hasWord: false,
    };
  }
  const splitRuns = lazily(() => new Set(edges.runTogether.map((word) => begin(word).ahead.run[MARGIN])));

  return (text, endsAt) => {
    const runTogether = splitRuns();
    const scan = begin(text);
    const { end, starts, kinds } = scan.graphemes;
    const bounds: number[] = [];
    let endsInWords = betweenLetters || runTogether.has(ahead.run[MARGIN]);
    for (let i = MARGIN + 1; i <= end; i++) {
      takeIn(scan, i - 1);
      if (kinds[i - 1] === Kind.space) continue;
      const atSpace = kinds[i] === Kind.space;
      const mustEnd = i === end || (atSpace && !acrossSpaces) || starts[i] - starts[scan.first] >= MAX_TOKEN_LENGTH;
      const isInWord = endsInWords
        ? betweenLetters && !betweenCased && isCased(kinds[i - 1]) && isCased(kinds[i])
        : isLetter(kinds[i - 1]) && isLetter(kinds[i]);
      if (!mustEnd && (isInWord || !endsAt(scan, i))) continue;
      bounds.push(starts[scan.first], starts[i]);
      if (atSpace) i += entriesForSpace;
      scan.first = i;
      scan.previous = atSpace && !acrossSpaces ? 0 : scan.token;
      scan.token = scan.shape = scan.marks = scan.lastMark = scan.unclosed = 0;
      scan.hasWord = false;
      endsInWords = betweenLetters || runTogether.has(ahead.run[i]);
    }
    return bounds;
  };
}

/** Adds an entry to the token so far. */
function takeIn(scan: Scan, entry: number): void {
  const { shapes } = scan.ahead;
  const code = scan.graphemes.codes[entry];
  const kind = scan.graphemes.kinds[entry];
  scan.token = mix(scan.token, code);
  if (entry - scan.first < 4) scan.opening = scan.token;
  if (entry === scan.first || shapes[entry] !== shapes[entry - 1]) scan.shape = mix(scan.shape, shapes[entry]);
  scan.hasWord ||= isAlphanumeric(kind);
  if (kind !== Kind.other) return;
  scan.marks |= 1 << (code & 31);
  scan.lastMark = code;
  scan.unclosed += isOpening(code) ? 1 : isClosing(code) ? -1 : 0;
}
