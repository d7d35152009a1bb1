// Text as the tokenizer reads it. It decides only between graphemes, so no token begins inside one.
import { NON_SPACE_RUN } from "../../document/white-space.ts";
import { memoized } from "../memo.ts";
import { plainSpelling } from "../spelling.ts";
import { hashOf } from "./linear.ts";

/** What a grapheme is, whatever the language. */
export const Kind = { edge: 0, space: 1, lower: 2, upper: 3, letter: 4, digit: 5, other: 6 } as const;

/** Entries of the kind `edge` at each end, so that features can look this far without a test. */
export const MARGIN = 4;

/** An entry for each grapheme, and one for each run of white space between two. */
export interface Graphemes {
  /** The entries from MARGIN up to here are real. */
  end: number;
  /** Where each entry begins in the text, and then where the last one ends. */
  starts: Int32Array;
  /** A number for the grapheme, whatever its case, accents' encoding or invisible characters. */
  codes: Int32Array;
  kinds: Int32Array;
}

/** In such text every UTF-16 unit is a grapheme. */
const SIMPLE = /^[!-\u00ac\u00ae-\u02ff\u0400-\u0482\u2010-\u2027]*$/;
const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;
/** Intl.Segmenter takes quadratic time over a long string. */
const SLICE_LENGTH = 200;

function describe(grapheme: string): { code: number; kind: number } | null {
  if (INVISIBLE.test(grapheme)) return null;
  const plain = plainSpelling(grapheme);
  const kind = [/^\p{Ll}/u, /^[\p{Lu}\p{Lt}]/u, /^[\p{L}\p{M}]/u, /^\p{Nd}\p{Mn}*$/u].findIndex((test) =>
    test.test(plain),
  );
  return { code: hashOf(plain.toLowerCase()), kind: kind < 0 ? Kind.other : Kind.lower + kind };
}

const described = memoized(describe);
const ascii: ReturnType<typeof describe>[] = [];
let segmenter: Intl.Segmenter | undefined;

export function graphemesOf(text: string): Graphemes {
  const [starts, codes, kinds] = [0, 1, 2].map(() => new Int32Array(text.length + 2 * MARGIN + 1));
  let end = MARGIN;
  let lastEnd = 0;

  function add(start: number, code: number, kind: number): void {
    starts[end] = start;
    codes[end] = code;
    kinds[end++] = kind;
  }

  for (const { 0: run, index } of text.matchAll(NON_SPACE_RUN)) {
    if (end > MARGIN) add(lastEnd, 1, Kind.space);
    const first = end;
    if (SIMPLE.test(run)) {
      for (let at = 0; at < run.length; at++) {
        const unit = run.charCodeAt(at);
        if (unit < 128) ascii[unit] ??= describe(run[at]);
        const own = unit < 128 ? ascii[unit] : described(run[at]);
        if (own) add(index + at, own.code, own.kind);
      }
    } else {
      for (const [grapheme, at] of split(run)) {
        const own = described(grapheme);
        if (own) add(index + at, own.code, own.kind);
      }
    }
    // Invisible characters go with the grapheme before them, or at the start with the one after.
    starts[first] = index;
    lastEnd = index + run.length;
  }
  starts[end] = lastEnd;
  return { end, starts, codes, kinds };
}

function* split(run: string): Iterable<[grapheme: string, at: number]> {
  segmenter ??= new Intl.Segmenter("und");
  for (let start = 0; start < run.length; ) {
    const length = SLICE_LENGTH + Number((run.codePointAt(start + SLICE_LENGTH - 1) ?? 0) > 0xffff);
    const graphemes = Array.from(segmenter.segment(run.slice(start, start + length)), ({ segment }) => segment);
    // The last one may go on in the next slice.
    if (start + length < run.length && graphemes.length > 1) graphemes.pop();
    for (const grapheme of graphemes) {
      yield [grapheme, start];
      start += grapheme.length;
    }
  }
}
