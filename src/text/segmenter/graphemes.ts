// Text as the tokenizer reads it. It decides only between graphemes, so no token begins inside one.
import { runsIn } from "../../document/white-space.ts";
import { hashOf } from "../forms/hashed.ts";
import { memoized } from "../forms/memo.ts";
import { plainSpelling } from "../forms/spelling.ts";

/** What a grapheme is, whatever the language. */
export const Kind = { space: 0, lower: 1, upper: 2, letter: 3, digit: 4, other: 5 } as const;

/** Entries of white space at each end, so that features can look this far without a test. */
export const MARGIN = 3;

/** An entry for each grapheme, and a fixed number for each run of white space between two. */
export interface Graphemes {
  /** The entries from MARGIN up to `end` stand for the text, and the rest are padding. */
  end: number;
  /** Where each entry begins in the text, and then where the last one ends. */
  starts: number[];
  /** A number for the grapheme, whatever its case, accents' encoding or invisible characters. */
  codes: number[];
  kinds: number[];
}

/** In text that matches this, every UTF-16 unit is a grapheme. */
const SIMPLE =
  /^[!-\u00ac\u00ae-\u02ff\u0400-\u0482\u2010-\u2027\u3001-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff9d]*$/;
const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;
/** Intl.Segmenter takes quadratic time over a long string. */
const SLICE_LENGTH = 200;

function describe(grapheme: string, withStandIns: (form: string) => string): { code: number; kind: number } | null {
  if (INVISIBLE.test(grapheme)) return null;
  const plain = withStandIns(plainSpelling(grapheme));
  const kind = [/^\p{Ll}/u, /^[\p{Lu}\p{Lt}]/u, /^[\p{L}\p{M}]/u, /^\p{Nd}\p{Mn}*$/u].findIndex((test) =>
    test.test(plain),
  );
  return { code: hashOf(plain.toLowerCase()), kind: kind < 0 ? Kind.other : Kind.lower + kind };
}

let segmenter: Intl.Segmenter | undefined;

/** Each run of white space becomes `entriesForSpace` entries. */
export type GraphemeReader = (text: string, entriesForSpace: number) => Graphemes;

type Describer = (grapheme: string) => ReturnType<typeof describe>;

export function createGraphemeReader(withStandIns: (form: string) => string): GraphemeReader {
  const described = memoized((grapheme) => describe(grapheme, withStandIns));
  return (text, entriesForSpace) => graphemesOf(text, entriesForSpace, described);
}

function add({ starts, codes, kinds }: Graphemes, start: number, code: number, kind: number): void {
  starts.push(start);
  codes.push(code);
  kinds.push(kind);
}

function graphemesOf(text: string, entriesForSpace: number, described: Describer): Graphemes {
  const found: Graphemes = { end: 0, starts: [], codes: [], kinds: [] };
  const runs = runsIn(text);
  let lastEnd = 0;
  for (let next = 0; next < runs.length; next += 2) {
    const index = runs[next];
    const run = text.slice(index, runs[next + 1]);
    for (let left = next === 0 ? MARGIN : entriesForSpace; left > 0; left--) add(found, lastEnd, 0, Kind.space);
    const first = found.starts.length;
    if (SIMPLE.test(run)) {
      for (let at = 0; at < run.length; at++) {
        const own = described(run[at]);
        if (own) add(found, index + at, own.code, own.kind);
      }
    } else {
      for (const [grapheme, at] of split(run)) {
        const own = described(grapheme);
        if (own) add(found, index + at, own.code, own.kind);
      }
    }
    // Invisible characters go with the grapheme before them, or at the start with the one after.
    found.starts[first] = index;
    lastEnd = index + run.length;
  }
  found.end = found.starts.length;
  for (let left = MARGIN + 1; left > 0; left--) add(found, lastEnd, 0, Kind.space);
  return found;
}

function* split(run: string): Iterable<[grapheme: string, at: number]> {
  segmenter ??= new Intl.Segmenter("und");
  for (let start = 0; start < run.length; ) {
    const length = SLICE_LENGTH + Number((run.codePointAt(start + SLICE_LENGTH - 1) ?? 0) > 0xffff);
    const graphemes = Array.from(segmenter.segment(run.slice(start, start + length)), ({ segment }) => segment);
    // The last grapheme may go on in the next slice.
    if (start + length < run.length && graphemes.length > 1) graphemes.pop();
    for (const grapheme of graphemes) {
      yield [grapheme, start];
      start += grapheme.length;
    }
  }
}
