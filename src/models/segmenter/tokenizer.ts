// Goes through the gaps between graphemes from first to last, and asks at each whether a token ends there.
import { type Graphemes, graphemesOf, Kind, MARGIN } from "./graphemes.ts";
import { mix } from "./linear.ts";

/** In UTF-16 units. A token that has reached this length ends at the next gap. */
export const MAX_TOKEN_LENGTH = 2048;

/** The first features say nothing of particular words, and the very first nothing of particular characters. */
export const FEATURE_LEVELS = [3, 17, 43] as const;

/** Whether a token ends at `offset` in the text. */
export type Decide = (features: Int32Array, offset: number) => boolean;

const f = new Int32Array(FEATURE_LEVELS[2]);

const isAlphanumeric = (kind: number): boolean => kind >= Kind.lower && kind <= Kind.digit;
const mix3 = (a: number, b: number, c: number): number => mix(mix(mix(3, a), b), c);
const mix2 = (a: number, b: number): number => mix(mix(2, a), b);

/** For each entry, what lies from there to the next white space. */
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
  /** The kind of what follows that white space. */
  beyond: number[];
}

function lookAhead({ end, codes, kinds }: Graphemes): Ahead {
  const [shapes, rest, restShape, restMarks, nextMark, run, beyond] = [0, 1, 2, 3, 4, 5, 6].map(() =>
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
    rest[at] = mix(rest[at + 1], codes[at]);
    restShape[at] = shapes[at] === shapes[at + 1] ? restShape[at + 1] : mix(restShape[at + 1], shapes[at]);
    restMarks[at] = restMarks[at + 1] | (isMark ? 1 << (codes[at] & 31) : 0);
    nextMark[at] = kinds[at + 1] === Kind.other && codes[at + 1] !== codes[at] ? codes[at + 1] : nextMark[at + 1];
    run[at] = isMark ? run[at + 1] : mix(isAlphanumeric(kinds[at + 1]) ? run[at + 1] : 0, codes[at]);
  }
  return { shapes, rest, restShape, restMarks, nextMark, run, beyond };
}

/**
 * The start and end of each token in turn. Unless `acrossSpaces`, white space always ends a token, and hides from the
 * features all beyond it, but for the kind of the next grapheme where a punctuation mark is still to come.
 */
export function tokenize(text: string, acrossSpaces: boolean, decide: Decide): number[] {
  const spaceEntries = acrossSpaces ? 1 : MARGIN;
  const graphemes = graphemesOf(text, spaceEntries);
  const { end, starts, codes: c, kinds } = graphemes;
  const { shapes: s, rest, restShape, restMarks, nextMark, run, beyond } = lookAhead(graphemes);
  const bounds: number[] = [];
  // These describe the token so far.
  let [first, token, opening, shape, marks, lastMark, previous] = [MARGIN, 0, 0, 0, 0, 0, 0];

  function featuresAt(i: number): Int32Array {
    const [gap, length] = [mix2(s[i - 1], s[i]), Math.min(i - first, 8)];
    const next = restMarks[i] === 0 ? 0 : beyond[i];
    const following = kinds[i] === Kind.space ? run[i + 1] : run[i];
    // Only the kinds of the graphemes around the gap, which is between i − 1 and i.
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
    return f;
  }

  for (let i = MARGIN + 1; i <= end; i++) {
    const last = i - 1;
    token = mix(token, c[last]);
    if (i - first <= 4) opening = token;
    if (last === first || s[last] !== s[last - 1]) shape = mix(shape, s[last]);
    if (kinds[last] === Kind.other) [marks, lastMark] = [marks | (1 << (c[last] & 31)), c[last]];
    if (kinds[last] === Kind.space) continue;

    const atSpace = kinds[i] === Kind.space;
    const mustEnd = i === end || (atSpace && !acrossSpaces) || starts[i] - starts[first] >= MAX_TOKEN_LENGTH;
    if (!mustEnd && !decide(featuresAt(i), starts[i])) continue;
    bounds.push(starts[first], starts[i]);
    if (atSpace) i += spaceEntries;
    first = i;
    previous = atSpace && !acrossSpaces ? 0 : token;
    token = shape = marks = lastMark = 0;
  }
  return bounds;
}
