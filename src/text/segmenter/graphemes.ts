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
  /** The entries from MARGIN up to here are real. */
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

/** A grapheme of each kind. */
export const KIND_SAMPLES = ["", "a", "A", "ª", "0", "."] as const;

export interface GraphemeReader {
  graphemesOf(text: string, entriesForSpace: number): Graphemes;
  /** The kind of the first visible grapheme from `start` on. */
  kindAt(text: string, start: number): number;
}

type Describer = (grapheme: string) => ReturnType<typeof describe>;

export function createGraphemeReader(withStandIns: (form: string) => string): GraphemeReader {
  const described = memoized((grapheme) => describe(grapheme, withStandIns));
  return {
    graphemesOf: (text, entriesForSpace) => graphemesOf(text, entriesForSpace, described),
    kindAt: (text, start) => kindAt(text, start, described),
  };
}

function kindAt(text: string, start: number, described: Describer): number {
  const unit = text.charCodeAt(start);
  if (unit >= 0x61 && unit <= 0x7a) return Kind.lower;
  const own = described(String.fromCodePoint(text.codePointAt(start) ?? 0));
  return (
    own?.kind ?? described(/\P{Default_Ignorable_Code_Point}/u.exec(text.slice(start))?.[0] ?? ".")?.kind ?? Kind.other
  );
}

function graphemesOf(text: string, entriesForSpace: number, described: Describer): Graphemes {
  const [starts, codes, kinds]: number[][] = [[], [], []];
  let lastEnd = 0;

  function add(start: number, code: number, kind: number): void {
    starts.push(start);
    codes.push(code);
    kinds.push(kind);
  }
  function addSpaces(count: number): void {
    for (let entry = 0; entry < count; entry++) add(lastEnd, 0, Kind.space);
  }

  const runs = runsIn(text);
  for (let next = 0; next < runs.length; next += 2) {
    const [index, run] = [runs[next], text.slice(runs[next], runs[next + 1])];
    addSpaces(starts.length === 0 ? MARGIN : entriesForSpace);
    const first = starts.length;
    if (SIMPLE.test(run)) {
      for (let at = 0; at < run.length; at++) {
        const own = described(run[at]);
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
  addSpaces(MARGIN + 1);
  return { end: starts.length - MARGIN - 1, starts, codes, kinds };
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
